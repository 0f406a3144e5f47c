import { and, eq, gt, inArray, lte, max, or, type SQL, sql } from 'drizzle-orm';
import { distinct } from '../../lib/collections.ts';
import { Conflict, type Driver } from '../sql/backend.ts';
import { type Db, select, update } from '../sql/db.ts';
import { facets, inbox, sessions } from '../sql/tables.ts';
import { updateHistories } from './histories.ts';
import { sessionsHolding } from './session-lookup.ts';

/* Events between their acknowledgement and their session. */

export const SCAN_SIZE = 20_000;

export type InboxRow = typeof inbox.$inferSelect;
/** A chunk without its events. */
export type Waiting = Pick<InboxRow, 'seq' | 'project' | 'kind' | 'address' | 'sessionId' | 'stuck'> & {
  bytes: number;
};

export const addressKey = ({ project, kind, address }: Pick<InboxRow, 'project' | 'kind' | 'address'>) =>
  `${project}\n${kind}\n${address}`;

const SEQS = sql.placeholder('seqs');

function waitingBetween() {
  const { seq, project, kind, address, sessionId, stuck } = inbox;
  return select({ seq, project, kind, address, sessionId, stuck, bytes: sql<number>`octet_length(${inbox.packed})` })
    .from(inbox)
    .where(and(gt(seq, sql.placeholder('after')), lte(seq, sql.placeholder('last'))))
    .orderBy(seq)
    .limit(SCAN_SIZE);
}
const newest = () => select({ seq: max(inbox.seq) }).from(inbox);
const chunksAt = ({ among }: Driver) => select().from(inbox).where(among(inbox.seq, SEQS)).orderBy(inbox.seq);
const removal = ({ among }: Driver) => sql`delete from ${inbox} where ${among(inbox.seq, SEQS)} returning seq`;

/** 0 when the inbox is empty. */
export async function lastSeq(db: Db): Promise<number> {
  return (await db.first(newest))?.seq ?? 0;
}

/** The oldest chunks that come `after` one number and up to `last`. */
export const scanInbox = (db: Db, after: number, last: number): Promise<Waiting[]> =>
  db.all(waitingBetween, { after, last });

/** In order of arrival. Those that have left the inbox meanwhile are left out. */
export const readChunks = (db: Db, waiting: Waiting[]) => db.all(chunksAt, { seqs: waiting.map(({ seq }) => seq) });

/** Call in the transaction that stores what they were built into. */
export async function removeChunks(db: Db, chunks: InboxRow[]): Promise<void> {
  if (chunks.length === 0) return;
  await updateHistories(db, chunks);
  const removed = await db.run(removal, { seqs: chunks.map(({ seq }) => seq) });
  if (removed.length < chunks.length) throw new Conflict();
}

export async function markStuck(db: Db, waiting: Waiting[]): Promise<void> {
  const seqs = waiting.flatMap(({ seq, stuck }) => (stuck ? [] : seq));
  if (seqs.length > 0) await db.run(update(inbox).set({ stuck: true }).where(db.driver.among(inbox.seq, seqs)));
}

/** Removes the chunks of deleted sessions, by their session and trace ids, from the addresses that have one up to `last`. */
export async function discardChunks(db: Db, project: string, ids: string[], last: number): Promise<void> {
  const { among } = db.driver;
  const { seq, address, sessionId, stream } = inbox;
  const ofProject = eq(inbox.project, project);
  const named = select({ address })
    .from(inbox)
    .where(and(ofProject, lte(seq, last), or(among(address, ids), among(sessionId, ids))));
  const chunks = await db.all(
    select({ seq, address, sessionId, stream })
      .from(inbox)
      .where(and(ofProject, inArray(address, named))),
  );
  if (chunks.length === 0) return;
  const deleted = new Set<string | null>(ids);
  const holders = await sessionsHolding(db, project, distinct(chunks.map((chunk) => chunk.address)));
  // In a trace that another session has a part in, only the streams of the deleted ones go.
  const shared = new Set([
    ...holders.map(({ traceId }) => traceId),
    ...chunks.flatMap((chunk) => (chunk.sessionId === null || deleted.has(chunk.sessionId) ? [] : chunk.address)),
  ]);
  const isOwn = (chunk: (typeof chunks)[number]) => !shared.has(chunk.address) || deleted.has(chunk.sessionId);
  const streams = new Set<number | null>(chunks.flatMap((chunk) => (isOwn(chunk) ? (chunk.stream ?? []) : [])));
  await db.run(removal, {
    seqs: chunks.flatMap((chunk) => (isOwn(chunk) || streams.has(chunk.stream) ? chunk.seq : [])),
  });
}

/** Leaves out the sessions that have events in the inbox: an acknowledged event counts before it is built. */
export function hasNothingWaiting({ same }: Driver): SQL {
  const byId = sql`select own.key from ${inbox} cross join ${sessions} as own
    where own.project = ${inbox.project} and ${same(sql`own.id`, sql`coalesce(${inbox.sessionId}, ${inbox.address})`)}`;
  const byTrace = sql`select ${facets.sessionKey} from ${inbox} cross join ${facets}
    where ${and(eq(facets.project, inbox.project), same(facets.field, 'trace'), same(facets.value, sql`${inbox.address}`))}`;
  return sql`${sessions.key} not in (${byId} union all ${byTrace})`;
}
