import { and, eq, gt, isNotNull, lte, sql } from 'drizzle-orm';
import type { Changes } from '../lib/api/reports.ts';
import { distinct, groupBy } from '../lib/collections.ts';
import type { Context } from './context.ts';
import { addToCounter, getCounter } from './settings.ts';
import { type Db, deleteFrom, select, update } from './sql/db.ts';
import { changes } from './sql/tables.ts';

/* Which sessions the latest revisions changed, for live updates. */

const REVISIONS_KEPT = 500;
const MAX_CHANGED_IDS = 200;

const changedSince = () =>
  select({ ids: changes.sessionIds })
    .from(changes)
    .where(and(gt(changes.revision, sql.placeholder('since')), eq(changes.project, sql.placeholder('project'))));

/** Raises the revision, whose row stays locked until the transaction ends. Without an id, all of a project has changed. */
export async function announce(db: Db, changed: { project: string; id?: string }[]): Promise<void> {
  const revision = await addToCounter(db, 'revision', 1);
  const rows = [...groupBy(changed, ({ project }) => project)].map(([project, own]) => {
    const ids = own.flatMap(({ id }) => id ?? []);
    return { revision, project, sessionIds: ids.length === own.length && ids.length < MAX_CHANGED_IDS ? ids : null };
  });
  await db.bulkInsert(changes, rows);
  if (revision % REVISIONS_KEPT === 0)
    await db.run(deleteFrom(changes).where(lte(changes.revision, revision - REVISIONS_KEPT)));
}

/** An id may itself be what a deletion must remove. The projects' open viewers then reload everything. */
export async function forgetChangedIds(db: Db, projects: string[]): Promise<void> {
  const naming = and(isNotNull(changes.sessionIds), db.driver.among(changes.project, projects));
  await db.run(update(changes).set({ sessionIds: null }).where(naming));
}

/** Null when the revision is the same. It names no session when only other projects have changed. */
export async function changesSince({ db }: Context, project: string, since: number | null): Promise<Changes | null> {
  const revision = await getCounter(db, 'revision');
  if (revision === since) return null;
  const everything = { revision, sessionIds: null };
  if (since === null || since > revision || revision - since >= REVISIONS_KEPT) return everything;
  const rows = await db.all(changedSince, { project, since });
  const sessionIds = distinct(rows.flatMap(({ ids }) => ids ?? []));
  const tooMany = sessionIds.length >= MAX_CHANGED_IDS || rows.some(({ ids }) => ids === null);
  return tooMany ? everything : { revision, sessionIds };
}
