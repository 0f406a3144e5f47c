import { and, eq } from 'drizzle-orm';
import { invalid } from '../../lib/errors.ts';
import { type Context, inTransaction } from '../context.ts';
import { deleteFrom, insertInto, select, update } from '../sql/db.ts';
import { alerts } from './tables.ts';

const MOST_ALERTS = 100;

export type StoredAlert = typeof alerts.$inferSelect;

export interface AlertStore {
  /** Oldest first. */
  listAlerts(project: string): Promise<StoredAlert[]>;
  getAlert(project: string, name: string): Promise<StoredAlert | undefined>;
  /** Undefined, with nothing stored, if the name is taken. */
  addAlert(alert: Pick<StoredAlert, 'project' | 'name' | 'rule' | 'webhookUrl'>): Promise<StoredAlert | undefined>;
  /** False, with nothing stored, if the alert has been changed or removed since it was read. */
  saveAlert(alert: StoredAlert): Promise<boolean>;
  /** False if there is none of that name. */
  removeAlert(project: string, name: string): Promise<boolean>;
}

const named = (project: string, name: string) => and(eq(alerts.project, project), eq(alerts.name, name));

export function openAlerts(context: Context): AlertStore {
  const { db } = context;
  return {
    listAlerts: (project) => db.all(select().from(alerts).where(eq(alerts.project, project)).orderBy(alerts.key)),

    getAlert: (project, name) => db.first(select().from(alerts).where(named(project, name))),

    addAlert: (alert) =>
      inTransaction(context, async ({ db }) => {
        await db.driver.claim(db, [`alerts of ${alert.project}`]);
        const others = await db.all(
          select({ name: alerts.name }).from(alerts).where(eq(alerts.project, alert.project)),
        );
        if (others.some(({ name }) => name === alert.name)) return undefined;
        if (others.length >= MOST_ALERTS) throw invalid(`A project can have ${MOST_ALERTS} alerts. Remove one first.`);
        return db.first(
          insertInto(alerts)
            .values({ ...alert, key: db.driver.newKey, version: 1, outbox: [] })
            .returning(),
        );
      }),

    async saveAlert({ key, version, ...alert }) {
      const save = update(alerts)
        .set({ ...alert, version: version + 1 })
        .where(and(eq(alerts.key, key), eq(alerts.version, version)));
      return (await db.all(save.returning({ key: alerts.key }))).length > 0;
    },

    async removeAlert(project, name) {
      return (await db.all(deleteFrom(alerts).where(named(project, name)).returning({ key: alerts.key }))).length > 0;
    },
  };
}
