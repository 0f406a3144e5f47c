import { sql } from 'drizzle-orm';
import pRetry from 'p-retry';
import pg from 'pg';
import { SECOND } from '../../lib/units.ts';
import { type Access, type Backend, FORMAT_VERSION } from '../sql/backend.ts';
import { Db } from '../sql/db.ts';
import { postgresDriver } from './driver.ts';
import { prepareDatabase, storedFormat } from './migrate.ts';
import { Pool } from './pool.ts';

const CLOCK_CHECK_MS = 10 * SECOND;
const MAX_ATTEMPTS = 8;
/** A deadlock, or two servers creating the same session. */
const CLASH_CODES = ['40P01', '40001', '23505'];

/** A server that stalls while it holds locks soon loses them, so no transaction that writes may do slow work. */
const BEGIN_WRITING = "begin isolation level read committed; set local idle_in_transaction_session_timeout = '3s'";

async function clockOffset(db: Db): Promise<number> {
  const [[time] = []] = await db.run(sql`select extract(epoch from clock_timestamp()) * 1000`);
  return Math.round(Number(time) - performance.now());
}

export async function openPostgres(url: string, access: Access): Promise<Backend> {
  // Single statements, such as the check of keys, must not wait behind long transactions.
  const pool = new Pool(url, 2);
  const transactions = new Pool(url, 4);
  const db = new Db(postgresDriver, {
    query: (statement) => pool.use((connection) => connection.query(statement)),
    insert: (...rows) => pool.use((connection) => connection.insert(...rows)),
  });

  let offset = await prepareDatabase(pool, access === 'owner')
    .then(() => clockOffset(db))
    .catch(async (error) => {
      await pool.close();
      throw error;
    });
  const clockCheck = setInterval(async () => {
    const measured = await clockOffset(db).catch(() => offset);
    // A reply that waited behind other work makes the clock look slow, so only a large step back is believed.
    if (measured > offset || offset - measured > CLOCK_CHECK_MS) offset = measured;
  }, CLOCK_CHECK_MS).unref();

  const within = <T>(begin: string, work: (db: Db) => Promise<T>) =>
    transactions.use(async (connection) => {
      await connection.query({ text: begin, params: [] });
      const result = await work(new Db(postgresDriver, connection));
      await connection.query({ text: 'commit', params: [] });
      return result;
    });

  return {
    db,
    transaction: (work) =>
      pRetry(() => within(BEGIN_WRITING, work), {
        retries: MAX_ATTEMPTS - 1,
        minTimeout: 0,
        shouldRetry: ({ error }) => error instanceof pg.DatabaseError && CLASH_CODES.includes(error.code ?? ''),
      }),
    snapshot: (work) => within('begin isolation level repeatable read read only', work),
    now: () => Math.round(performance.now()) + offset,
    shared: true,
    databaseBytes: async () => Number((await db.run(sql`select pg_database_size(current_database())`))[0]?.[0]),
    isOutdated: async () => (await pool.use((_, client) => storedFormat(client))) < FORMAT_VERSION,
    async structuralFaults() {
      // An interrupted REINDEX leaves these. Checking pages is pg_amcheck's job.
      const invalid = await db.run(sql`
        select indexrelid::regclass::text from pg_index join pg_class on oid = indrelid
        where not indisvalid and pg_table_is_visible(oid)`);
      return invalid.map(([name]) => `the index ${name} is invalid`);
    },
    // PostgreSQL's autovacuum removes deleted text and frees space, so there is nothing to do.
    scrub: async () => {},
    shrink: async () => true,
    async close() {
      clearInterval(clockCheck);
      await Promise.all([pool.close(), transactions.close()]);
    },
  };
}
