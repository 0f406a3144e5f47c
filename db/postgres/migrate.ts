import { fileURLToPath } from 'node:url';
import { drizzle } from 'drizzle-orm/node-postgres';
import { migrate } from 'drizzle-orm/node-postgres/migrator';
import type pg from 'pg';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { refuseNewerFormat } from '../sql/backend.ts';
import type { Pool } from './pool.ts';

const MIGRATION_LOCK = "hashtextextended('turnreel migration', 0)";

/** 0 for a database that Turnreel has not set up. */
export async function storedFormat(client: pg.PoolClient): Promise<number> {
  const { rows } = await client.query("select to_regclass('format') is not null as used");
  return rows[0].used ? (await client.query('select version from format')).rows[0].version : 0;
}

async function checkDatabase(client: pg.PoolClient, place: string): Promise<void> {
  const [{ server_encoding: encoding }] = (await client.query('show server_encoding')).rows;
  if (encoding !== 'UTF8')
    throw new TurnreelError('conflict', `${place} is in ${encoding}. Create a database with ENCODING 'UTF8'.`);
  refuseNewerFormat(await storedFormat(client), place);
}

/** Servers that start together take turns, and all but the first find nothing to do. */
export function prepareDatabase(pool: Pool, writing: boolean): Promise<void> {
  return pool.use(async (_, client) => {
    if (!writing) return checkDatabase(client, pool.place);
    try {
      await client.query(`set statement_timeout = 0; select pg_advisory_lock(${MIGRATION_LOCK})`);
      await checkDatabase(client, pool.place);
      const migrationsFolder = fileURLToPath(new URL('./pg-migrations', import.meta.url));
      await migrate(drizzle({ client }), { migrationsFolder, migrationsSchema: 'turnreel_migrations' });
      await client.query(`select pg_advisory_unlock(${MIGRATION_LOCK})`);
      pool.resetSettings(client);
    } catch (error) {
      if (error instanceof TurnreelError) throw error;
      const cause = messageOf((error instanceof Error && error.cause) || error);
      throw new TurnreelError(
        'unavailable',
        `Cannot set up ${pool.place}: ${cause}. Give Turnreel an empty database that its user owns.`,
      );
    }
  });
}
