import { isNotNull, type SQL } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { Change } from '../sessions/change.ts';
import { select } from '../sql/db.ts';
import { changes, type SessionRow, sessions } from '../sql/tables.ts';
import type { Transact } from './work.ts';

const BATCH_SIZE = 500;

/** Deletes sessions a batch at a time, and returns how many. `also` is part of each batch's transaction. */
export async function deleteWhere(
  transact: Transact,
  condition: SQL | undefined,
  also?: (context: Context, deleted: SessionRow[]) => Promise<void>,
): Promise<number> {
  let deleted = 0;
  for (let batch = BATCH_SIZE; batch === BATCH_SIZE; deleted += batch) {
    batch = await transact(async (context) => {
      const doomed = await context.db.lock('wait', select().from(sessions).where(condition).limit(BATCH_SIZE));
      const change = new Change(context);
      for (const row of doomed) change.delete(row);
      await change.save();
      if (doomed.length === 0) return 0;
      // An id may itself be what must go. Open viewers then reload everything.
      await context.db.update(changes, { sessionIds: null }, isNotNull(changes.sessionIds));
      await also?.(context, doomed);
      return doomed.length;
    });
  }
  return deleted;
}
