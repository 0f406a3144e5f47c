import { and, eq, inArray, isNotNull, lte, max, notInArray, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';
import type { Driver } from '../sql/backend.ts';
import { type Db, deleteFrom, select } from '../sql/db.ts';
import { histories, inbox } from '../sql/tables.ts';

/*
 * Every model call resends the conversation, so a running trace's chunks form a stream in which each copies from those
 * before it. A stream must stay whole for as long as one of its chunks is in the inbox.
 */

/** Appending shares this lock, and forgetting takes it alone, so that no chunk is added to a stream as it goes. */
const LOCK = ['histories'];
const SEQS = sql.placeholder('seqs');

const present = ({ among }: Driver) =>
  sql`select ${inbox.seq}, ${inbox.stream} from ${inbox} where ${among(inbox.seq, SEQS)}
    union all select ${histories.seq}, ${histories.stream} from ${histories} where ${among(histories.seq, SEQS)}`;

/** The stream of each of these chunks that is still there. They stay until the transaction ends. */
export async function streamsOf(db: Db, seqs: number[]): Promise<Map<number, number>> {
  if (seqs.length === 0) return new Map();
  await db.driver.claim(db, LOCK, 'shared');
  return new Map((await db.run(present, { seqs })).map(([seq, stream]) => [Number(seq), Number(stream)]));
}

/** The built chunks of a stream, in order, up to the one numbered `last`. */
export async function historyOf(db: Db, stream: number, last: number): Promise<string[]> {
  const wanted = and(eq(histories.stream, stream), lte(histories.seq, last));
  const rows = await db.all(select().from(histories).where(wanted).orderBy(histories.seq));
  if (rows.at(-1)?.seq !== last) throw new Error('The earlier events that these copy from are gone');
  return rows.map(({ packed }) => packed);
}

const keeping = ({ among }: Driver) =>
  sql`insert into ${histories} (seq, stream, received_at, packed)
    select ${inbox.seq}, ${inbox.stream}, ${inbox.receivedAt}, ${inbox.packed}
    from ${inbox} where ${among(inbox.seq, SEQS)}`;
const closing = ({ among }: Driver) => sql`delete from ${histories} where ${among(histories.stream, SEQS)}`;

/** Call as built chunks leave the inbox: it keeps those whose stream goes on, and forgets the streams that end. */
export async function updateHistories(db: Db, chunks: { seq: number; stream: number | null; open: boolean }[]) {
  const ended = new Set(chunks.flatMap(({ stream, open }) => (open ? [] : (stream ?? []))));
  const kept = chunks.flatMap(({ seq, stream, open }) => (stream !== null && open && !ended.has(stream) ? seq : []));
  if (kept.length > 0) await db.run(keeping, { seqs: kept });
  if (ended.size > 0) await db.run(closing, { seqs: [...ended] });
}

/** Forgets the streams that have been quiet `since` and have nothing in the inbox. Their senders then start anew. */
export async function forgetHistories({ db, backend }: Context, since: number): Promise<void> {
  const waiting = select({ stream: inbox.stream }).from(inbox).where(isNotNull(inbox.stream));
  const quiet = select({ stream: histories.stream })
    .from(histories)
    .where(notInArray(histories.stream, waiting))
    .groupBy(histories.stream)
    .having(lte(max(histories.receivedAt), since));
  if (!(await db.first(quiet))) return;
  await backend.transaction(async (within) => {
    await within.driver.claim(within, LOCK);
    await within.run(deleteFrom(histories).where(inArray(histories.stream, quiet)));
  });
}
