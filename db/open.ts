import { invalid, TurnreelError } from '../lib/errors.ts';
import { SECOND } from '../lib/units.ts';
import { type Context, inTransaction, openContext } from './context.ts';
import { leases } from './jobs/tables.ts';
import { getSetting, setSettingOnce } from './settings.ts';
import { deleteFrom, select } from './sql/db.ts';
import type { StoreOptions } from './store.ts';
import { type Inform, progressOf, recountIfOutdated } from './upgrade.ts';

export interface Environment {
  /** Replaces the database's clock. */
  now?: () => number;
  /** Hex digits, for the salt of a new database. */
  randomHex(): string;
  /** Told how an upgrade is going. */
  inform?: Inform;
}

const WAITING_TOLD_MS = 10 * SECOND;

async function openMigrated(options: StoreOptions, now: Environment['now'], inform?: Inform): Promise<Context> {
  if (options.databaseUrl === undefined) {
    const { upgradeTables } = await import('./sqlite/connection.ts');
    upgradeTables(options.dataDir, progressOf('changing its tables', inform));
  }
  const waiting = setInterval(
    () => inform?.('Waiting for PostgreSQL, which may be upgrading the store'),
    WAITING_TOLD_MS,
  );
  return openContext(options, { access: 'owner', now }).finally(() => clearInterval(waiting));
}

/** Migrates the store, or sets a new one up. */
export async function openAsOwner(options: StoreOptions, { now, randomHex, inform }: Environment): Promise<Context> {
  if (options.databaseUrl !== undefined && options.policy.maxDisk !== null)
    throw invalid('--max-disk limits a data folder, and PostgreSQL does not give space back. Use --retention instead.');
  const context = await openMigrated(options, now, inform);
  try {
    await inTransaction(context, async (within) => {
      const { db, backend } = within;
      if (await getSetting(db, 'copyingFrom'))
        throw new TurnreelError(
          'conflict',
          'A copy to this database is unfinished. Run the same "turnreel copy" again.',
        );
      // On a full disk a store must still open, so nothing is written without need.
      if (!(await getSetting(db, 'salt'))) await setSettingOnce(db, 'salt', randomHex());
      await recountIfOutdated(within, inform);
      if (!backend.shared && (await db.first(select().from(leases)))) await db.run(deleteFrom(leases));
    });
    return context;
  } catch (error) {
    await context.backend.close();
    throw error;
  }
}
