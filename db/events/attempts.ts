import { eq, notInArray, or } from 'drizzle-orm';
import { groupBy } from '../../lib/collections.ts';
import { DAY, SECOND } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { deleteFrom, select } from '../sql/db.ts';
import { attempts, inbox } from '../sql/tables.ts';

/*
 * A session that needs more memory than there is throws no error: it ends the thread or the process, and would end
 * each one that follows. So building what an earlier builder left behind is noted first, and the note outlives a crash.
 */

/** A single crash may be chance, such as a kill at that moment. */
const CRASHES_BEFORE_WAITING = 2;
const FIRST_WAIT_MS = 15 * SECOND;

export interface Crashes {
  crashes: number;
  /** The session is not built again before this time. */
  waitsUntil: number;
}

const all = () => select().from(attempts);

/** The chunks whose building was begun by servers that are not among those `alive`, by `seq`. */
export async function findCrashes({ db }: Context, alive: readonly string[]): Promise<Map<number, Crashes>> {
  const unfinished = (await db.all(all)).filter(({ server }) => !alive.includes(server));
  const crashed = new Map<number, Crashes>();
  for (const [seq, rows] of groupBy(unfinished, (row) => row.seq)) {
    const crashes = rows.length;
    const latest = Math.max(...rows.map(({ begunAt }) => begunAt));
    const waitMs = Math.min(DAY, FIRST_WAIT_MS * 4 ** (crashes - CRASHES_BEFORE_WAITING));
    crashed.set(seq, { crashes, waitsUntil: crashes < CRASHES_BEFORE_WAITING ? 0 : latest + waitMs });
  }
  return crashed;
}

/**
 * Notes that building these chunks has begun. If the process or thread dies during `build`, `findCrashes` finds the
 * note.
 */
export async function withAttempt<T>(
  { backend, now }: Context,
  server: string,
  seqs: number[],
  build: () => Promise<T>,
): Promise<T> {
  const rows = seqs.map((seq) => ({ seq, server, begunAt: now() }));
  await backend.transaction((db) => db.bulkInsert(attempts, rows, 'on conflict do nothing'));
  try {
    return await build();
  } finally {
    const built = notInArray(attempts.seq, select({ seq: inbox.seq }).from(inbox));
    await backend.transaction((db) => db.run(deleteFrom(attempts).where(or(eq(attempts.server, server), built))));
  }
}
