import Database from 'better-sqlite3';
import { messageOf } from '../../lib/errors.ts';
import { Queue } from '../queue.ts';
import { type Backend, type Connection, FORMAT_VERSION, Outage } from '../sql/backend.ts';
import { Db } from '../sql/db.ts';
import { openForReading, openForWriting } from './connection.ts';
import { sqliteDialect } from './dialect.ts';
import { databaseBytes } from './files.ts';
import { emptyWriteAheadLog, mergeSearchIndex, releaseFreePages } from './upkeep.ts';

const STATEMENTS_KEPT = 200;

type Prepared = Database.Statement<[unknown[]], unknown[]>;

function explained(error: unknown): unknown {
  if (!(error instanceof Database.SqliteError)) return error;
  if (error.code === 'SQLITE_FULL') return new Outage('The disk is full. Free some space, then try again.');
  if (!error.code.startsWith('SQLITE_IOERR')) return error;
  return new Outage(`The disk cannot be used (${error.code}). Check that it works and has space, then try again.`);
}

function execute(statement: Prepared, params: unknown[]): unknown[][] {
  const bound = params.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value));
  if (statement.reader) return statement.all(bound);
  statement.run(bound);
  return [];
}

export function openSqlite(dataDir: string, writing: boolean): Backend {
  const { client, close } = writing ? openForWriting(dataDir) : openForReading(dataDir);
  const statements = new Map<string, Prepared>();
  const turns = new Queue();

  function prepare(text: string): Prepared {
    let statement = statements.get(text);
    if (!statement) {
      if (statements.size >= STATEMENTS_KEPT) statements.clear();
      statement = client.prepare<[unknown[]], unknown[]>(text);
      statements.set(text, statement.reader ? statement.raw() : statement);
    }
    return statement;
  }

  function dbWith(run: (statement: Prepared, paramLists: unknown[][]) => Promise<unknown[][]>): Db {
    const connection: Connection = {
      query: ({ text, params }) => run(prepare(text), [params]),
      insert: async (head, rows, tail) =>
        rows[0] ? run(prepare(`${head} values (${rows[0].map(() => '?')}) ${tail}`), rows) : [],
    };
    return new Db(sqliteDialect, connection);
  }

  const runAll = (statement: Prepared, paramLists: unknown[][]) =>
    paramLists.flatMap((params) => execute(statement, params));
  const alone = <T>(work: () => T) => turns.run(work).catch((error) => Promise.reject(explained(error)));

  /** All share one connection, so a transaction waits for its turn, and begins, only at the first statement that `opens` it. */
  async function within<T>(begin: string, opens: (statement: Prepared) => boolean, work: (db: Db) => Promise<T>) {
    let end: (() => void) | undefined;
    const db = dbWith(async (statement, paramLists) => {
      if (!end && !opens(statement)) return alone(() => runAll(statement, paramLists));
      if (!end) {
        end = await turns.take();
        prepare(begin).run([]);
      }
      return runAll(statement, paramLists);
    });
    try {
      const result = await work(db);
      if (end) prepare('commit').run([]);
      return result;
    } catch (error) {
      if (end && client.inTransaction) client.exec('rollback');
      throw explained(error);
    } finally {
      end?.();
    }
  }

  return {
    db: dbWith((statement, paramLists) => alone(() => runAll(statement, paramLists))),
    // Work that reads the archive before it writes then holds up no acknowledgement.
    transaction: (work) => within('begin immediate', (statement) => !statement.readonly, work),
    snapshot: (work) => within('begin', () => true, work),
    now: Date.now,
    shared: false,
    databaseBytes: async () => databaseBytes(dataDir),
    isOutdated: () => alone(() => Number(client.pragma('user_version', { simple: true })) < FORMAT_VERSION),
    structuralFaults: () =>
      alone(() => client.prepare<[], string>('pragma integrity_check(5)').pluck().all()).then(
        (found) => found.filter((line) => line !== 'ok'),
        (error) => [messageOf(error)],
      ),
    async scrub(exclusively) {
      for (let first = true; await exclusively(() => alone(() => mergeSearchIndex(client, first))); first = false);
    },
    async shrink(exclusively) {
      while (await exclusively(() => alone(() => releaseFreePages(client))));
      return exclusively(() => alone(() => emptyWriteAheadLog(client)));
    },
    close: () =>
      alone(() => {
        try {
          while (writing && releaseFreePages(client));
        } finally {
          close();
        }
      }),
  };
}
