import { sessionBatches } from '../sessions/batches.ts';
import { RollupChanges } from '../sessions/rollup-changes.ts';
import { countStoredCallers, countStoredCalls } from '../sessions/tool-rollup-changes.ts';
import { removeSetting } from '../settings.ts';
import { type Db, deleteFrom } from '../sql/db.ts';
import { rollups } from '../sql/tables.ts';

const BATCH_SIZE = 250;
/** Gathering more rows before writing them saves time, and takes memory. */
const MAX_PENDING_ROWS = 20_000;

/** Works the rollups out anew from the sessions. Call in a transaction, while nothing else writes. */
export async function recountRollups(db: Db, onProgress?: (sessions: number) => void): Promise<void> {
  await db.driver.allowLongPauses?.(db);
  await db.run(deleteFrom(rollups));
  let changes = new RollupChanges();
  let counted = 0;
  for await (const rows of sessionBatches(db, BATCH_SIZE)) {
    for (const row of rows) changes.count(row, 1);
    const callers = rows.filter(({ toolCallCount }) => toolCallCount > 0);
    await countStoredCalls(db, changes, callers, 0, 1);
    await countStoredCallers(db, changes, callers, 1);
    if (changes.size >= MAX_PENDING_ROWS) {
      await changes.save(db);
      changes = new RollupChanges();
    }
    counted += rows.length;
    onProgress?.(counted);
  }
  await changes.save(db);
  await removeSetting(db, 'rollupsOutdated');
}
