import { and, count, eq, sql } from 'drizzle-orm';
import { DEMO_TAG } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { pendingReindexes } from '../jobs/reindex-jobs.ts';
import { countByTier } from '../rollups/tier-counts.ts';
import { getCounter } from '../settings.ts';
import type { Driver } from '../sql/backend.ts';
import { select } from '../sql/db.ts';
import { facets, inbox, sessions } from '../sql/tables.ts';

/* What servers and viewers ask every second or so. None of it grows with the number of sessions. */

const PROJECT = sql.placeholder('project');

const backlog = () => select({ chunks: count() }).from(inbox).where(eq(inbox.project, PROJECT));

const demoSessions = ({ same }: Driver) =>
  select({ sessions: count() })
    .from(facets)
    .where(and(eq(facets.project, PROJECT), same(facets.field, 'tag'), same(facets.value, DEMO_TAG)));

const full = ({ same }: Driver) =>
  select({ id: sessions.id, details: sessions.details })
    .from(facets)
    .crossJoin(sessions)
    .where(and(eq(facets.project, PROJECT), same(facets.field, 'full'), eq(sessions.key, facets.sessionKey)));

export async function status(context: Context, project: string) {
  const { db } = context;
  return {
    backlog: ((await db.first(backlog, { project }))?.chunks ?? 0) + (await pendingReindexes(db, project)).length,
    revision: await getCounter(db, 'revision'),
    demoSessions: (await db.first(demoSessions, { project }))?.sessions ?? 0,
    ...(await countByTier(context, project)),
  };
}

export async function fullSessions({ db }: Context, project: string) {
  const rows = await db.all(full, { project });
  return { sessionIds: rows.map(({ id }) => id), traceIds: rows.flatMap(({ details }) => details.traceIds) };
}
