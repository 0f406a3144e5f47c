import pg from 'pg';
import { invalid, messageOf } from '../../lib/errors.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { type Connection, Outage } from '../sql/backend.ts';
import { fromStoredText, toStoredText } from './text.ts';
import { Watchdog } from './watchdog.ts';

const MAX_PARAMS = 30_000;
const STATEMENT_TIMEOUT_MS = MINUTE;

/** A server that hangs in a transaction loses its locks. An acknowledgement never rests on an unsynced commit. */
const SESSION_SETTINGS = `
  set jit = off;
  set statement_timeout = ${STATEMENT_TIMEOUT_MS};
  set idle_in_transaction_session_timeout = ${30 * SECOND};
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

/** Connection faults, refused sign-ins, exhausted resources, shutdowns, disk faults, and a standby after a failover. */
const OUTAGE_CODES = /^(08|28|3D|53|57|58|25006|25P03)/;
const QUERY_CANCELED = '57014';

const { INT8, NUMERIC, TEXT } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);
types.setTypeParser(TEXT, fromStoredText);

function toParam(value: unknown): unknown {
  if (typeof value === 'string') return toStoredText(value);
  return Array.isArray(value) ? value.map(toParam) : value;
}

/** The database without its credentials, for messages. */
function placeOf(url: string): string {
  if (!/^postgres(ql)?:\/\//.test(url))
    throw invalid('--database-url takes postgres://user:password@host:port/database.');
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // A password with a bare "/" or "#" is taken for part of the address.
  const isPlain = parsed && !`${parsed.pathname}${parsed.hash}`.includes('@') && /^[^@]*$|^[^?]*@/.test(url);
  return isPlain ? `postgres://${parsed.host}${parsed.pathname}` : 'the --database-url';
}

export class Pool {
  private readonly pool: pg.Pool;
  private readonly prepared = new WeakSet<pg.PoolClient>();
  private readonly watchdog: Watchdog;
  readonly place: string;

  constructor(url: string, connections: number) {
    this.place = placeOf(url);
    const config = { connectionString: url, fallback_application_name: 'turnreel' };
    this.watchdog = new Watchdog(config);
    this.pool = new pg.Pool({
      ...config,
      max: connections,
      connectionTimeoutMillis: 10 * SECOND,
      idleTimeoutMillis: MINUTE,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10 * SECOND,
    });
    // A broken connection also fails whichever statement next uses it, and is reported then.
    this.pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  /** Lends a connection. One on which work failed is closed, which also rolls its transaction back. */
  async use<T>(work: (connection: Connection, client: pg.PoolClient) => Promise<T>): Promise<T> {
    const client = await this.explaining(
      () => this.pool.connect(),
      (late) => late.release(),
    );
    let failed = true;
    try {
      if (!this.prepared.has(client)) await this.explaining(() => client.query(SESSION_SETTINGS));
      this.prepared.add(client);
      const result = await work(this.connectionOf(client), client);
      failed = false;
      return result;
    } finally {
      client.release(failed);
    }
  }

  /** For work that changed a connection's settings. */
  resetSettings(client: pg.PoolClient): void {
    this.prepared.delete(client);
  }

  async close(): Promise<void> {
    const ended = this.pool.end();
    // A frozen database never confirms that a connection is closed.
    await this.watchdog.guard(() => ended).catch(() => {});
    this.watchdog.close();
  }

  private connectionOf(client: pg.PoolClient): Connection {
    const query: Connection['query'] = async ({ text, params }) => {
      // The server's own timeout cannot end a wait for a server that is gone.
      const query_timeout = STATEMENT_TIMEOUT_MS + 5 * SECOND;
      const config = { text, values: params.map(toParam), rowMode: 'array' as const, types, query_timeout };
      return (await this.explaining(() => client.query(config))).rows;
    };
    return {
      query,
      async insert(head, rows, tail) {
        const returned: unknown[][][] = [];
        const size = Math.floor(MAX_PARAMS / (rows[0]?.length ?? 1));
        for (let at = 0; at < rows.length; at += size) {
          const batch = rows.slice(at, at + size);
          const tuples = batch.map((row, n) => `(${row.map((_, i) => `$${n * row.length + i + 1}`)})`);
          returned.push(await query({ text: `${head} values ${tuples} ${tail}`, params: batch.flat() }));
        }
        return returned.flat();
      },
    };
  }

  private async explaining<T>(call: () => Promise<T>, discard?: (late: T) => void): Promise<T> {
    try {
      return await this.watchdog.guard(call, discard);
    } catch (error) {
      const code = error instanceof pg.DatabaseError ? (error.code ?? '') : undefined;
      if (code === QUERY_CANCELED)
        throw new Outage('PostgreSQL took over a minute. Narrow the query, say with started:>-1d, or try again.');
      if (code !== undefined && !OUTAGE_CODES.test(code)) throw error;
      const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      throw new Outage(`Cannot use PostgreSQL at ${this.place}: ${cause}. Check that it is up, and --database-url.`);
    }
  }
}
