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

/** One may be chance, such as a kill at that moment. */
const CRASHES_BEFORE_WAITING = 2;
const FIRST_WAIT_MS = 15 * SECOND;

export interface Suspect {
  crashes: number;
  /** Until then it is left alone. */
  waitsUntil: number;
}

const all = () => select().from(attempts);

/** The chunks whose building was begun by servers that are not among those `alive`, by `seq`. */
export async function findSuspects({ db }: Context, alive: readonly string[]): Promise<Map<number, Suspect>> {
  const unfinished = (await db.all(all)).filter(({ server }) => !alive.includes(server));
  const suspects = new Map<number, Suspect>();
  for (const [seq, rows] of groupBy(unfinished, (row) => row.seq)) {
    const crashes = rows.length;
    const latest = Math.max(...rows.map(({ begunAt }) => begunAt));
    const waitMs = Math.min(DAY, FIRST_WAIT_MS * 4 ** (crashes - CRASHES_BEFORE_WAITING));
    suspects.set(seq, { crashes, waitsUntil: crashes < CRASHES_BEFORE_WAITING ? 0 : latest + waitMs });
  }
  return suspects;
}

/** If the process or thread dies during `build`, these chunks become suspects. */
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
