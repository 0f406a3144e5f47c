import { and, eq, gt, isNotNull, isNull, sql } from 'drizzle-orm';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { distinct } from '../../lib/collections.ts';
import { DEFAULT_PROJECT } from '../../lib/vocabulary.ts';
import { bindersOf, type Context, inTransaction } from '../context.ts';
import { insertInto, select, selectDistinct, update } from '../sql/db.ts';
import { alerts, keys, projects, reviews, rollups } from '../sql/tables.ts';
import { openAlerts } from './alerts.ts';
import { openJudges } from './judges.ts';
import { acquireLease, releaseLease } from './leases.ts';
import { openPatterns } from './patterns.ts';
import { changeSettings } from './project-settings.ts';

export type StoredKey = typeof keys.$inferSelect;

const PROJECT = sql.placeholder('project');
const allKeys = () => select().from(keys).orderBy(keys.createdAt, keys.id);

const nextProject = () =>
  select({ project: rollups.project })
    .from(rollups)
    .where(gt(rollups.project, PROJECT))
    .orderBy(rollups.project)
    .limit(1);

async function listProjects({ db }: Context): Promise<string[]> {
  const names = [DEFAULT_PROJECT];
  for (let next = await db.first(nextProject, { project: '' }); next; next = await db.first(nextProject, next))
    names.push(next.project);
  const others = [
    selectDistinct({ project: keys.project }).from(keys),
    select({ project: projects.name }).from(projects).where(isNotNull(projects.settingsVersion)),
    selectDistinct({ project: alerts.project }).from(alerts),
    select({ project: reviews.project }).from(reviews),
  ];
  for (const query of others) for (const { project } of await db.all(query)) names.push(project);
  return distinct(names);
}

function addKey(context: Context, key: Omit<StoredKey, 'createdAt' | 'revokedAt'>, { onlyFirst = false } = {}) {
  return inTransaction(context, async ({ db, now }) => {
    await db.dialect.claim(db, ['keys']);
    if (onlyFirst && (await db.first(select().from(keys).limit(1)))) return false;
    await db.run(insertInto(keys).values({ ...key, createdAt: now() }));
    return true;
  });
}

/** What belongs to no session. Its writes are short, so they share the thread that acknowledges events. */
export function openControl(context: Context) {
  const { plain } = bindersOf(context);
  const { db, now } = context;
  return {
    keys: {
      /** Of every project, revoked ones too, oldest first. */
      listKeys: () => db.all(allKeys),
      /** With `onlyFirst`, nothing is added if any key was ever made. Returns whether it was added. */
      addKey: plain(addKey),
      async revokeKey(id: string): Promise<void> {
        await db.run(
          update(keys)
            .set({ revokedAt: now() })
            .where(and(eq(keys.id, id), isNull(keys.revokedAt))),
        );
      },
    },
    projects: {
      /** Every project that has a session, a key, settings, an alert or a review; the default one always. */
      listProjects: plain(listProjects),
      getSettings: async (project: string) => (await context.projects.load(db, project)).settings,
      /** Stored sessions follow in the background, and count as backlog until then. */
      async updateSettings(project: string, changes: Partial<ProjectSettings>): Promise<void> {
        await changeSettings(context, project, () => changes);
      },
    },
    judges: openJudges(context),
    alerts: openAlerts(context),
    patterns: openPatterns(context),
    jobs: {
      /** Takes or renews a lease for `ms`. False while another holder has it. */
      acquireLease: plain(acquireLease),
      releaseLease: plain(releaseLease),
      /** The time that all servers on this store go by. */
      clock: async () => now(),
    },
  };
}

export type Control = ReturnType<typeof openControl>;
