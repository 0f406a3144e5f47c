import type { SQL } from 'drizzle-orm';
import { distinct } from '../../lib/collections.ts';
import type { Context } from '../context.ts';
import { Change } from '../sessions/change.ts';
import { forgetChangedIds } from '../sessions/changes.ts';
import { select } from '../sql/db.ts';
import { type SessionRow, sessions } from '../sql/tables.ts';
import { DiskFull } from '../sqlite/files.ts';
import type { Transact } from './work.ts';

const BATCH_SIZE = 200;

/** Deletes sessions a batch at a time, and returns how many. `also` is part of each batch's transaction. */
export async function deleteWhere(
  transact: Transact,
  condition: SQL | undefined,
  also?: (context: Context, deleted: SessionRow[]) => Promise<void>,
): Promise<number> {
  const deleteSome = (size: number) =>
    transact(async (context) => {
      const doomed = await context.db.lock('wait', select().from(sessions).where(condition).limit(size));
      const change = new Change(context);
      for (const row of doomed) change.delete(row);
      await change.save(context.db);
      if (doomed.length === 0) return 0;
      await forgetChangedIds(context.db, distinct(doomed.map(({ project }) => project)));
      await also?.(context, doomed);
      return doomed.length;
    });
  let deleted = 0;
  for (let size = BATCH_SIZE; ; ) {
    try {
      const batch = await deleteSome(size);
      deleted += batch;
      if (batch < size) return deleted;
    } catch (error) {
      // Deleting overwrites, so it first needs about as much room as it will free.
      if (!(error instanceof DiskFull) || size === 1) throw error;
      size = Math.ceil(size / 4);
    }
  }
}
