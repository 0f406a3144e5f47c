import { lte, notInArray, or, sql } from 'drizzle-orm';
import { DAY, SECOND } from '../../lib/units.ts';
import { type Context, inTransaction } from '../context.ts';
import { select } from '../sql/db.ts';
import { attempts, inbox } from '../sql/tables.ts';
import type { Waiting } from './inbox.ts';

/*
 * A session that needs more memory than there is throws no error: it ends the thread or the process, and would end
 * each one that follows. So filing what an earlier writer left behind is noted first, and the note outlives a crash.
 */

/** Fewer may be chance: a kill at that moment, or another server that is at it now. */
const CRASHES_BEFORE_WAITING = 2;
const FIRST_WAIT_MS = 15 * SECOND;

export interface Suspect {
  crashes: number;
  /** Until then it is left alone. */
  waitsUntil: number;
}

type NoteAttempt = (due: Waiting[]) => Promise<void>;

const all = () => select().from(attempts);

/** The addresses whose filing began and never ended, by the `seq` of their first chunk. */
export async function findSuspects({ db }: Context): Promise<Map<number, Suspect>> {
  const waitAfter = (crashes: number) => Math.min(DAY, FIRST_WAIT_MS * 4 ** (crashes - CRASHES_BEFORE_WAITING));
  return new Map(
    (await db.all(all)).map(({ seq, unfinished: crashes, begunAt }) => [
      seq,
      { crashes, waitsUntil: crashes < CRASHES_BEFORE_WAITING ? 0 : begunAt + waitAfter(crashes) },
    ]),
  );
}

function count(context: Context, due: Waiting[], unfinished: 1 | -1): Promise<void> {
  const rows = due.map(({ seq }) => ({ seq, unfinished, begunAt: context.now() })).sort((a, b) => a.seq - b.seq);
  const adding = 'unfinished = attempts.unfinished + excluded.unfinished, begun_at = excluded.begun_at';
  return inTransaction(context, async ({ db }) => {
    await db.insert(attempts, rows, `on conflict (seq) do update set ${adding}`);
    const gone = notInArray(attempts.seq, select({ seq: inbox.seq }).from(inbox));
    if (unfinished < 0) await db.run(sql`delete from ${attempts} where ${or(lte(attempts.unfinished, 0), gone)}`);
  });
}

/** If the process or thread dies during `file`, the addresses that it has noted become suspects. */
export async function withAttempt<T>(context: Context, file: (note: NoteAttempt) => Promise<T>): Promise<T> {
  const noted = new Set<Waiting>();
  try {
    return await file(async (due) => {
      // A transaction that clashed with another runs again.
      const fresh = due.filter((waiting) => !noted.has(waiting));
      if (fresh.length > 0) await count(context, fresh, 1);
      for (const waiting of fresh) noted.add(waiting);
    });
  } finally {
    if (noted.size > 0) await count(context, [...noted], -1);
  }
}
