import { isDeepStrictEqual } from 'node:util';
import { like } from 'drizzle-orm';
import { reindex } from '../../ingest/build/reindex.ts';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { distinct } from '../../lib/collections.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import type { Context } from '../context.ts';
import { getSetting, holdSetting, removeSetting, setSetting } from '../control/settings.ts';
import { type Db, select } from '../sql/db.ts';
import { settings } from '../sql/tables.ts';
import type { Transact } from './work.ts';

/* Summaries are derived from events and settings. When either side's rules change, they are rebuilt in the background. */

const SESSIONS_PER_STEP = 100;

/** The sessions still to be rebuilt: those that match `query`, from `cursor` on. */
interface ReindexJob {
  query: string;
  cursor?: string;
}

export async function pendingReindexes(db: Db, project: string): Promise<ReindexJob[]> {
  return JSON.parse((await getSetting(db, `reindex ${project}`)) ?? '[]');
}

async function editJobs(db: Db, project: string, edit: (jobs: ReindexJob[]) => ReindexJob[]): Promise<void> {
  const jobs = edit(JSON.parse(await holdSetting(db, `reindex ${project}`, '[]')));
  if (jobs.length > 0) await setSetting(db, `reindex ${project}`, JSON.stringify(jobs));
  else await removeSetting(db, `reindex ${project}`);
}

/** The queries for the sessions that a change of settings may make read differently. */
function affectedBy(before: ProjectSettings, after: ProjectSettings): string[] {
  const scales = ({ failingScores, judges }: ProjectSettings) => [
    failingScores,
    judges.map(({ name, passScore }) => [name, passScore]),
  ];
  if (!isDeepStrictEqual([before.prices, before.limits], [after.prices, after.limits]))
    return ['-tier:cold', 'tier:cold'];
  return isDeepStrictEqual(scales(before), scales(after)) ? [] : ['feedback:*'];
}

export async function reindexAfter(db: Db, project: string, before: ProjectSettings, after: ProjectSettings) {
  const queries = affectedBy(before, after);
  if (queries.length === 0) return;
  // A job under way begins again, since what it has done went by the old settings.
  await editJobs(db, project, (jobs) => [
    ...distinct(queries).map((query) => ({ query })),
    ...jobs.filter(({ query }) => !queries.includes(query)),
  ]);
}

/** Rebuilds a few sessions of each project that has some to rebuild. True if more are left. */
export async function continueReindexing(context: Context, transact: Transact): Promise<boolean> {
  const waiting = await context.db.all(select().from(settings).where(like(settings.name, 'reindex %')));
  for (const { name, value } of waiting) {
    const project = name.slice('reindex '.length);
    const [job]: ReindexJob[] = JSON.parse(value);
    if (!job) continue;
    const request = { query: parseQuery(job.query), cursor: job.cursor, limit: SESSIONS_PER_STEP };
    const { nextCursor } = await reindex(context, transact, project, request);
    const rest = nextCursor === null ? [] : [{ query: job.query, cursor: nextCursor }];
    await transact(({ db }) =>
      editJobs(db, project, (jobs) => jobs.flatMap((own) => (isDeepStrictEqual(own, job) ? rest : own))),
    );
  }
  return waiting.length > 0;
}
