import { isDeepStrictEqual } from 'node:util';
import { like } from 'drizzle-orm';
import type { CustomPrice, ProjectSettings } from '../../lib/api/settings.ts';
import { distinct } from '../../lib/collections.ts';
import { anyOf, fieldTerm, prefixTerm, presentTerm } from '../../lib/query/write.ts';
import { getCounter, getSetting, holdSetting, removeSetting, setSetting } from '../control/settings.ts';
import { type Db, select } from '../sql/db.ts';
import { settings } from '../sql/tables.ts';

/* Summaries are derived from events and settings. When either side's rules change, they are rebuilt in the background. */

/** Cold sessions come last, so that an archive that is down holds up no other. */
const EVERY_SESSION = ['-tier:cold', 'tier:cold'];

/** With more, the query would be too long. */
const MAX_MODELS_NAMED = 8;

/** The sessions still to be rebuilt: those that match `query`, from `cursor` on. */
export interface ReindexJob {
  query: string;
  cursor?: string;
  /** Tells a job from the same one begun again. */
  revision?: number;
}

export async function pendingReindexes(db: Db, project: string): Promise<ReindexJob[]> {
  return JSON.parse((await getSetting(db, `reindex ${project}`)) ?? '[]');
}

async function editJobs(db: Db, project: string, edit: (jobs: ReindexJob[]) => ReindexJob[]): Promise<void> {
  const jobs = edit(JSON.parse(await holdSetting(db, `reindex ${project}`, '[]')));
  if (jobs.length > 0) await setSetting(db, `reindex ${project}`, JSON.stringify(jobs));
  else await removeSetting(db, `reindex ${project}`);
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
  return terms.length === 0 ? [] : EVERY_SESSION.map((tiers) => `${tiers} ${anyOf(terms)}`);
}

const readsArchive = ({ query }: ReindexJob) => Number(query.startsWith('tier:cold'));

export async function reindexLater(db: Db, project: string, queries = EVERY_SESSION): Promise<void> {
  if (queries.length === 0) return;
  const revision = await getCounter(db, 'revision');
  // A job under way begins again, since what it has done went by the old rules.
  await editJobs(db, project, (jobs) =>
    [...queries.map((query) => ({ query, revision })), ...jobs.filter(({ query }) => !queries.includes(query))].sort(
      (a, b) => readsArchive(a) - readsArchive(b),
    ),
  );
}

export function reindexAfter(db: Db, project: string, before: ProjectSettings, after: ProjectSettings): Promise<void> {
  return reindexLater(db, project, affectedBy(before, after));
}

/** The next job of each project that has one. */
export async function nextReindexes(db: Db): Promise<{ project: string; job: ReindexJob }[]> {
  const rows = await db.all(select().from(settings).where(like(settings.name, 'reindex %')));
  return rows.map(({ name, value }) => ({ project: name.slice('reindex '.length), job: JSON.parse(value)[0] }));
}

/** Notes how far a job has come, unless it has been begun anew meanwhile. A null cursor ends it. */
export function advanceReindex(db: Db, project: string, job: ReindexJob, cursor: string | null): Promise<void> {
  const rest = cursor === null ? [] : [{ ...job, cursor }];
  return editJobs(db, project, (jobs) => jobs.flatMap((own) => (isDeepStrictEqual(own, job) ? rest : own)));
}
