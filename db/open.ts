import { invalid, TurnreelError } from '../lib/errors.ts';
import { type Context, inTransaction, openContext } from './context.ts';
import { getSetting, setSettingOnce } from './control/settings.ts';
import { recountRollups } from './reports/rollups.ts';
import { deleteFrom, select } from './sql/db.ts';
import { leases } from './sql/tables.ts';
import type { StoreOptions } from './store.ts';

export interface Environment {
  /** Replaces the database's clock. */
  now?: () => number;
  /** Hex digits, for the salt of a new database. */
  randomHex(): string;
}

/** Migrates the store, or sets a new one up. */
export async function openAsOwner(options: StoreOptions, { now, randomHex }: Environment): Promise<Context> {
  if (options.databaseUrl !== undefined && options.policy.maxDisk !== null)
    throw invalid('--max-disk limits a data folder, and PostgreSQL does not give space back. Use --retention instead.');
  const context = await openContext(options, { access: 'owner', now });
  try {
    await inTransaction(context, async ({ db, backend }) => {
      if (await getSetting(db, 'copyingFrom'))
        throw new TurnreelError(
          'conflict',
          'A copy to this database is unfinished. Run the same "turnreel copy" again.',
        );
      // On a full disk a store must still open, so nothing is written without need.
      if (!(await getSetting(db, 'salt'))) await setSettingOnce(db, 'salt', randomHex());
      if (await getSetting(db, 'rollupsOutdated')) await recountRollups(db);
      if (!backend.shared && (await db.first(select().from(leases)))) await db.run(deleteFrom(leases));
    });
    return context;
  } catch (error) {
    await context.backend.close();
    throw error;
  }
}
