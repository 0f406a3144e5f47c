import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { messageOf } from '../../lib/errors.ts';
import { type Access, type Backend, type Connection, FORMAT_VERSION, Outage } from '../sql/backend.ts';
import { Db } from '../sql/db.ts';
import { openAsOwner, openForReading, openForWriting } from './connection.ts';
import { sqliteDriver } from './driver.ts';
import { DiskFull, databaseBytes, diskOf } from './files.ts';
import { emptyWriteAheadLog, limitWriteAheadLog, mergeSearchIndex, releaseFreePages } from './upkeep.ts';

const STATEMENTS_KEPT = 200;
const OPENERS = { owner: openAsOwner, write: openForWriting, read: openForReading };
const LOCK_RETRY_MS = 1;
const LOCK_PATIENCE_MS = 30_000;
/** The builder leaves this gap between its transactions, in which the owner gets the lock to acknowledge events. */
const GAP_MS = 3;

type Prepared = Database.Statement<[unknown[]], unknown[]>;
type Run = (statement: Prepared, paramLists: unknown[][]) => Promise<unknown[][]>;

function explained(error: unknown): unknown {
  if (!(error instanceof Database.SqliteError)) return error;
  if (error.code === 'SQLITE_FULL') return new DiskFull();
  if (!error.code.startsWith('SQLITE_IOERR')) return error;
  return new Outage(`The disk cannot be used (${error.code}). Check that it works and has space, then try again.`);
}

async function whenUnlocked<T>(work: () => T): Promise<T> {
  for (const began = performance.now(); ; await sleep(LOCK_RETRY_MS)) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY'))) throw error;
      if (performance.now() - began > LOCK_PATIENCE_MS)
        throw new Outage('The database has been locked for half a minute. Close any other program that has it open.');
    }
  }
}

function execute(statement: Prepared, params: unknown[]): unknown[][] {
  const bound = params.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value));
  if (statement.reader) return statement.all(bound);
  statement.run(bound);
  return [];
}

export function openSqlite(dataDir: string, access: Access): Backend {
  const { client, close } = OPENERS[access](dataDir);
  // SQLite's own wait for the write lock would block the thread, and looks again too seldom.
  if (access !== 'read') client.pragma('busy_timeout = 0');
  if (access !== 'read') limitWriteAheadLog(client, diskOf(dataDir).reserved);
  let unlockedAt = 0;
  const statements = new LRUCache<string, Prepared>({ max: STATEMENTS_KEPT });
  const oneAtATime = pLimit(1);
  /** Resolves when the connection is the caller's, to the function that gives it back. */
  const takeConnection = () => new Promise<() => void>((taken) => oneAtATime(() => new Promise<void>(taken)));

  function prepare(text: string): Prepared {
    let statement = statements.get(text);
    if (!statement) {
      statement = client.prepare<[unknown[]], unknown[]>(text);
      statements.set(text, statement.reader ? statement.raw() : statement);
    }
    return statement;
  }

  function dbWith(run: Run): Db {
    const connection: Connection = {
      query: ({ text, params }) => run(prepare(text), [params]),
      insert: async (head, rows, tail) =>
        rows[0] ? run(prepare(`${head} values (${rows[0].map(() => '?')}) ${tail}`), rows) : [],
    };
    return new Db(sqliteDriver, connection);
  }

  const runAll = (statement: Prepared, paramLists: unknown[][]) =>
    paramLists.flatMap((params) => execute(statement, params));
  const alone = <T>(work: () => T) =>
    oneAtATime(() => whenUnlocked(work)).catch((error) => Promise.reject(explained(error)));

  async function leaveGap(): Promise<void> {
    if (access === 'write' && performance.now() - unlockedAt < GAP_MS) await sleep(GAP_MS);
  }

  /** A failed write leaves the log as long as the disk allows, and then there is no room to move its earlier pages. */
  function checkpointIfShortOfRoom(): void {
    if (access !== 'write') return;
    const { free, reserved } = diskOf(dataDir);
    if (free < 2 * reserved) client.pragma('wal_checkpoint(PASSIVE)');
  }

  /** SQLite empties its log only now and then, so on a full disk there may be room to win there. */
  async function withRoom<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DiskFull) || !(await alone(() => emptyWriteAheadLog(client)))) throw error;
      return work();
    }
  }

  /** One step of upkeep, which takes the write lock by itself. */
  async function step(work: () => boolean): Promise<boolean> {
    await leaveGap();
    return withRoom(() =>
      alone(() => {
        checkpointIfShortOfRoom();
        return work();
      }),
    ).finally(() => {
      unlockedAt = performance.now();
    });
  }

  /** All share one connection, so a transaction waits for its turn, and begins, only at the first statement that `opens` it. */
  async function within<T>(begin: string, opens: (statement: Prepared) => boolean, work: (run: Run) => Promise<T>) {
    let end: (() => void) | undefined;
    const run: Run = async (statement, paramLists) => {
      if (!end && !opens(statement)) return alone(() => runAll(statement, paramLists));
      if (!end) {
        end = await takeConnection();
        await leaveGap();
        checkpointIfShortOfRoom();
        await whenUnlocked(() => prepare(begin).run([]));
      }
      return runAll(statement, paramLists);
    };
    try {
      const result = await work(run);
      if (end) prepare('commit').run([]);
      return result;
    } catch (error) {
      if (end && client.inTransaction) client.exec('rollback');
      throw explained(error);
    } finally {
      if (end) unlockedAt = performance.now();
      end?.();
    }
  }

  // Work that reads before it writes holds up no acknowledgement meanwhile.
  const writing = <T>(work: (run: Run) => Promise<T>) =>
    withRoom(() => within('begin immediate', (statement) => !statement.readonly, work));

  return {
    db: dbWith((statement, paramLists) => writing((run) => run(statement, paramLists))),
    transaction: (work) => writing((run) => work(dbWith(run))),
    snapshot: (work) =>
      within(
        'begin',
        () => true,
        (run) => work(dbWith(run)),
      ),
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
      for (let first = true; await exclusively(() => step(() => mergeSearchIndex(client, first))); first = false);
    },
    async shrink(exclusively) {
      while (await exclusively(() => step(() => releaseFreePages(client))));
      return exclusively(() => step(() => emptyWriteAheadLog(client)));
    },
    close: () =>
      alone(() => {
        try {
          while (access === 'owner' && releaseFreePages(client));
        } finally {
          close();
        }
      }),
  };
}
