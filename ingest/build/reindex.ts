import { and, eq, gt, type SQL, sql } from 'drizzle-orm';
import type { Context } from '../../db/context.ts';
import { getCounter, setSetting } from '../../db/control/settings.ts';
import { addressKey } from '../../db/events/inbox.ts';
import type { Transact } from '../../db/lifecycle/work.ts';
import { filterFor } from '../../db/sessions/plan.ts';
import { select } from '../../db/sql/db.ts';
import { facets, type SessionRow, sessions } from '../../db/sql/tables.ts';
import type { ReindexRequest } from '../../db/store.ts';
import { distinct } from '../../lib/collections.ts';
import { invalid } from '../../lib/errors.ts';
import { Round } from './batch.ts';

const BATCH_SIZE = 25;
/** Each takes a lock, and PostgreSQL has room for a few thousand. */
const BATCH_TRACES = 1000;

async function tracesOf({ db }: Context, rows: { key: number }[]): Promise<string[]> {
  const ofRows = db.dialect.among(
    facets.sessionKey,
    rows.map((row) => row.key),
  );
  const traces = await db.all(
    select({ id: facets.value })
      .from(facets)
      .where(and(ofRows, eq(facets.field, 'trace'))),
  );
  return distinct(traces.map((trace) => trace.id));
}

async function reindexBatch(
  context: Context,
  project: string,
  condition: SQL | undefined,
  redact: ReindexRequest['redact'],
) {
  const { db } = context;
  const { key, id, listed } = sessions;
  let rows = await db.all(select({ key, id, listed }).from(sessions).where(condition).orderBy(key).limit(BATCH_SIZE));
  let traceIds = await tracesOf(context, rows);
  while (traceIds.length > BATCH_TRACES && rows.length > 1) {
    rows = rows.slice(0, rows.length >> 1);
    traceIds = await tracesOf(context, rows);
  }
  await db.dialect.allowLongPauses?.(db);
  const addresses = traceIds.map((traceId) => addressKey(project, { kind: 'trace', id: traceId }));
  await db.dialect.claim(db, addresses, 'wait');
  const round = new Round(context, project);
  const unreadable = await round.readAgain(
    rows.map((row) => row.id),
    traceIds,
  );
  const redacted = redact ? round.redact(redact) : [];
  await (await round.digest()).save();
  if (redacted.length > 0) await setSetting(db, 'deletedAtRevision', String(await getCounter(db, 'revision')));
  return { rows, redacted, unreadable };
}

export async function reindex(
  context: Context,
  transact: Transact,
  project: string,
  { query, limit = Number.POSITIVE_INFINITY, cursor, redact }: ReindexRequest,
) {
  // Today's dialects may see a session in a trace that was unlisted.
  const everything = query.type === 'and' && query.terms.length === 0;
  const { unindexed } = context.db.dialect;
  const inProject = sql`${unindexed(sessions.project)} = ${project}`;
  const filter = everything ? inProject : await filterFor(context, project, query);
  let [after, done] = [Number(cursor ?? 0), 0];
  if (!Number.isSafeInteger(after)) throw invalid("cursor is not one that reindex gave. Pass a reply's nextCursor.");
  const redacted: SessionRow[] = [];
  const unreadable: string[] = [];
  while (done < limit) {
    const next = and(gt(sessions.key, after), filter);
    const { rows: batch, ...result } = await transact((within) => reindexBatch(within, project, next, redact));
    redacted.push(...result.redacted);
    unreadable.push(...result.unreadable);
    done += batch.filter(({ listed }) => listed).length;
    if (batch.length === 0) return { sessions: done, redacted, unreadable, nextCursor: null };
    after = batch.at(-1)?.key ?? after;
  }
  return { sessions: done, redacted, unreadable, nextCursor: String(after) };
}
