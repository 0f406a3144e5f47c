import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq, inArray, like, sql } from 'drizzle-orm';
import type { CustomPrice, ProjectSettings } from '../../lib/api/settings.ts';
import { distinct } from '../../lib/collections.ts';
import { anyOf, fieldTerm, prefixTerm, presentTerm } from '../../lib/query/write.ts';
import { type Db, deleteFrom, insertInto, select, update } from '../sql/db.ts';
import { reindexJobs } from './tables.ts';

/* Summaries are derived from events and settings. When either side's rules change, they are rebuilt in the background. */

/** Cold sessions come last, so that an archive that is down holds up no other. */
const EVERY_SESSION = ['-tier:cold', 'tier:cold'];

/** When more models than this change their price, all sessions are rebuilt: a query that named them would be too long. */
const MAX_MODELS_NAMED = 8;

export type ReindexJob = typeof reindexJobs.$inferSelect;

const jobsOfProject = () =>
  select()
    .from(reindexJobs)
    .where(eq(reindexJobs.project, sql.placeholder('project')));

/** Those that read the archive come last, and otherwise the newest first. */
const jobsInOrder = () =>
  select().from(reindexJobs).orderBy(like(reindexJobs.query, 'tier:cold%'), desc(reindexJobs.key));

export function pendingReindexes(db: Db, project: string): Promise<ReindexJob[]> {
  return db.all(jobsOfProject, { project });
}

/** A * at the end of a price's model matches any ending. */
function sessionsPricedAs(model: string): string {
  if (!model.endsWith('*')) return fieldTerm('model', model);
  return model === '*' ? presentTerm('model') : prefixTerm('model', model.slice(0, -1));
}

/** The queries for the sessions that a change of settings may make read differently. */
function affectedBy(before: ProjectSettings, after: ProjectSettings): string[] {
  const scales = ({ failingScores, judges }: ProjectSettings) => [
    failingScores,
    judges.map(({ name, passScore }) => [name, passScore]),
  ];
  const onlyIn = (a: CustomPrice[], b: CustomPrice[]) =>
    a.filter((own) => !b.some((other) => isDeepStrictEqual(own, other)));
  const models = distinct(
    [...onlyIn(before.prices, after.prices), ...onlyIn(after.prices, before.prices)].map(({ model }) => model),
  );
  if (!isDeepStrictEqual(before.limits, after.limits) || models.length > MAX_MODELS_NAMED) return EVERY_SESSION;
  const terms = [
    ...models.map(sessionsPricedAs),
    ...(isDeepStrictEqual(scales(before), scales(after)) ? [] : [presentTerm('feedback')]),
  ];
  const queries = [
    ...(terms.length > 0 ? [anyOf(terms)] : []),
    ...(before.failedWhen === after.failedWhen
      ? []
      : [`is:failed -(${after.failedWhen})`, `-is:failed (${after.failedWhen})`]),
  ];
  return queries.flatMap((query) => EVERY_SESSION.map((tiers) => `${tiers} ${query}`));
}

export async function reindexLater(db: Db, project: string, queries = EVERY_SESSION): Promise<void> {
  if (queries.length === 0) return;
  // A job under way begins again, since what it has done went by the old rules.
  await db.run(
    deleteFrom(reindexJobs).where(and(eq(reindexJobs.project, project), inArray(reindexJobs.query, queries))),
  );
  await db.run(insertInto(reindexJobs).values(queries.map((query) => ({ key: db.driver.newKey, project, query }))));
}

export function reindexAfter(db: Db, project: string, before: ProjectSettings, after: ProjectSettings): Promise<void> {
  return reindexLater(db, project, affectedBy(before, after));
}

/** The next job of each project that has one. */
export async function nextReindexes(db: Db) {
  const next = new Map<string, ReindexJob>();
  for (const job of await db.all(jobsInOrder)) if (!next.has(job.project)) next.set(job.project, job);
  return [...next].map(([project, { key, query, cursor }]) => ({
    project,
    job: { key, query, cursor: cursor ?? undefined },
  }));
}

/** Notes how far a job has come, unless it has been begun anew meanwhile. A null cursor ends it. */
export async function advanceReindex(
  db: Db,
  project: string,
  { key }: Pick<ReindexJob, 'key'>,
  cursor: string | null,
): Promise<void> {
  const job = and(eq(reindexJobs.project, project), eq(reindexJobs.key, key));
  await db.run(cursor === null ? deleteFrom(reindexJobs).where(job) : update(reindexJobs).set({ cursor }).where(job));
}
