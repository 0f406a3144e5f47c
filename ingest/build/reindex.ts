import { and, eq, gt, max, type SQL, sql } from 'drizzle-orm';
import type { Context } from '../../db/context.ts';
import type { WriteQueue } from '../../db/lifecycle/write-queue.ts';
import { compileQuery } from '../../db/sessions/filter.ts';
import { getCounter, setSetting } from '../../db/settings.ts';
import { select } from '../../db/sql/db.ts';
import { facets, type SessionRow, sessions } from '../../db/sql/tables.ts';
import type { ReindexRequest } from '../../db/store.ts';
import { distinct } from '../../lib/collections.ts';
import { invalid } from '../../lib/errors.ts';
import type { Query } from '../../lib/query/parse.ts';
import { Batch } from './batch.ts';
import type { BuilderCache } from './cache.ts';

const BATCH_SIZE = 100;
/** Keeps a batch's transaction short, and its memory small. */
const BATCH_TURNS = 1000;
/** Each takes a lock, and PostgreSQL has room for a few thousand. */
const BATCH_TRACES = 1000;

/** A test that uses no index, so that sessions are read in the order of their keys. */
async function matching(context: Context, project: string, query: Query): Promise<SQL | undefined> {
  const { unindexed } = context.db.driver;
  const inProject = sql`${unindexed(sessions.project)} = ${project}`;
  // Today's dialects may see a session in a trace that was unlisted.
  if (query.type === 'and' && query.terms.length === 0) return inProject;
  return and(inProject, sql`${unindexed(sessions.listed)} = true`, (await compileQuery(context, project, query)).test);
}

/** The next sessions that meet a condition, as many as one batch takes. */
async function nextSessions({ db }: Context, condition: SQL | undefined) {
  const { key, id, listed, turnCount, runCount } = sessions;
  const rows = await db.all(
    select({ key, id, listed, turnCount, runCount }).from(sessions).where(condition).orderBy(key).limit(BATCH_SIZE),
  );
  let turns = 0;
  let runs = 0;
  return rows.filter((row, i) => {
    turns += row.turnCount;
    runs += row.runCount;
    return i === 0 || (turns <= BATCH_TURNS && runs <= BATCH_TRACES);
  });
}

async function tracesOf({ db }: Context, keys: number[]): Promise<string[]> {
  const ofSessions = and(db.driver.among(facets.sessionKey, keys), eq(facets.field, 'trace'));
  return distinct((await db.all(select({ id: facets.value }).from(facets).where(ofSessions))).map(({ id }) => id));
}

async function reindexBatch(
  context: Context,
  batch: Batch,
  condition: SQL | undefined,
  redact: ReindexRequest['redact'],
) {
  const rows = await nextSessions(context, condition);
  if (rows.length === 0) return { rows, redacted: [], unreadable: [] };
  const traceIds = await tracesOf(
    context,
    rows.map(({ key }) => key),
  );
  const unreadable = await batch.reread(
    rows.map(({ id }) => id),
    traceIds,
  );
  const redacted = redact ? await batch.redact(redact) : [];
  await batch.commit(async (db) => {
    if (redacted.length > 0) await setSetting(db, 'deletedAtRevision', String(await getCounter(db, 'revision')));
  });
  return { rows, redacted, unreadable };
}

/** Builds stored sessions again, a batch at a time. */
export async function reindex(
  context: Context,
  work: WriteQueue,
  cache: BuilderCache,
  project: string,
  request: ReindexRequest,
) {
  const { query, limit = Number.POSITIVE_INFINITY, cursor, redact } = request;
  const filter = await matching(context, project, query);
  let after = Number(cursor ?? 0);
  if (!Number.isSafeInteger(after)) throw invalid("cursor is not one that reindex gave. Pass a reply's nextCursor.");
  const done = { sessions: 0, redacted: [] as SessionRow[], unreadable: [] as string[] };
  while (done.sessions < limit) {
    const next = and(gt(sessions.key, after), filter);
    const { rows, redacted, unreadable } = await work.untilSaved(() =>
      reindexBatch(context, new Batch(context, cache, project), next, redact),
    );
    if (rows.length === 0) return { ...done, nextCursor: null };
    done.sessions += rows.filter(({ listed }) => listed).length;
    done.redacted.push(...redacted);
    done.unreadable.push(...unreadable);
    after = rows.at(-1)?.key ?? after;
  }
  return { ...done, nextCursor: String(after) };
}

/** How far along all sessions a cursor is, from 0 to 1. */
export async function shareDone({ db }: Context, cursor: string): Promise<number> {
  return Number(cursor) / ((await db.first(select({ key: max(sessions.key) }).from(sessions)))?.key ?? 1);
}
