import { and, count, eq, gt, like, sql } from 'drizzle-orm';
import type { Changes } from '../../lib/api/reports.ts';
import { distinct } from '../../lib/collections.ts';
import { DEFAULT_PROJECT, DEMO_TAG } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { getCounter } from '../control/settings.ts';
import { pendingReindexes } from '../lifecycle/reindex-jobs.ts';
import { census } from '../reports/census.ts';
import type { Dialect } from '../sql/backend.ts';
import { select, selectDistinct } from '../sql/db.ts';
import {
  changes,
  facets,
  inbox,
  keys,
  MAX_CHANGED_IDS,
  REVISIONS_KEPT,
  rollups,
  sessions,
  settings,
} from '../sql/tables.ts';

/* What servers and viewers ask every second or so. None of it grows with the number of sessions. */

const PROJECT = sql.placeholder('project');

const backlog = () => select({ chunks: count() }).from(inbox).where(eq(inbox.project, PROJECT));

const demoSessions = ({ same }: Dialect) =>
  select({ sessions: count() })
    .from(facets)
    .where(and(eq(facets.project, PROJECT), same(facets.field, 'tag'), same(facets.value, DEMO_TAG)));

const changedSince = () =>
  select({ ids: changes.sessionIds })
    .from(changes)
    .where(and(gt(changes.revision, sql.placeholder('since')), eq(changes.project, PROJECT)));

const full = ({ same }: Dialect) =>
  select({ id: sessions.id, details: sessions.details })
    .from(facets)
    .crossJoin(sessions)
    .where(and(eq(facets.project, PROJECT), same(facets.field, 'full'), eq(sessions.key, facets.sessionKey)));

const nextProject = () =>
  select({ project: rollups.project })
    .from(rollups)
    .where(gt(rollups.project, PROJECT))
    .orderBy(rollups.project)
    .limit(1);

export async function status(context: Context, project: string) {
  const { db } = context;
  return {
    backlog: ((await db.first(backlog, { project }))?.chunks ?? 0) + (await pendingReindexes(db, project)).length,
    revision: await getCounter(db, 'revision'),
    demoSessions: (await db.first(demoSessions, { project }))?.sessions ?? 0,
    ...(await census(context, project)),
  };
}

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

export async function fullSessions({ db }: Context, project: string) {
  const rows = await db.all(full, { project });
  return { sessionIds: rows.map(({ id }) => id), traceIds: rows.flatMap(({ details }) => details.traceIds) };
}

export async function listProjects({ db }: Context): Promise<string[]> {
  const projects = [DEFAULT_PROJECT];
  for (let next = await db.first(nextProject, { project: '' }); next; next = await db.first(nextProject, next))
    projects.push(next.project);
  for (const { project } of await db.all(selectDistinct({ project: keys.project }).from(keys))) projects.push(project);
  const configured = select({ name: settings.name })
    .from(settings)
    .where(sql`${like(settings.name, 'project %')} or ${like(settings.name, 'document %')}`);
  for (const { name } of await db.all(configured)) projects.push(name.split(' ')[1] ?? DEFAULT_PROJECT);
  return distinct(projects);
}
