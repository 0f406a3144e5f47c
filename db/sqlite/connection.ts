import { chmodSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { FORMAT_VERSION, refuseNewerFormat } from '../sql/backend.ts';
import { databasePath } from './files.ts';
import { migrateTables, type Progress } from './migrate.ts';

interface Opened {
  client: Database.Database;
  close(): void;
}

/** Returns the format, or 0 for a store that is not set up. */
function checkFormat(path: string): number {
  if (!existsSync(path)) return 0;
  const client = new Database(path, { readonly: true });
  try {
    const format = Number(client.pragma('user_version', { simple: true }));
    refuseNewerFormat(format, path);
    return format;
  } catch (error) {
    if (!(error instanceof Database.SqliteError && /NOTADB|CORRUPT/.test(error.code))) throw error;
    const cure = 'Go back to a backup; without one, move it away and run "turnreel doctor --repair".';
    throw new TurnreelError('unavailable', `${path} is damaged: ${error.message}. ${cure}`);
  } finally {
    client.close();
  }
}

/** A folder that holds other things too, such as a home folder, keeps its mode; Turnreel's own files never do. */
function keepPrivate(dataDir: string): void {
  const names = readdirSync(dataDir);
  const own = names.filter((name) => /^(turnreel\.(db(-wal|-shm)?|lock)|server\.json|archive)$/.test(name));
  const paths = own.map((name) => join(dataDir, name));
  for (const path of own.length === names.length ? [dataDir, ...paths] : paths) {
    try {
      chmodSync(path, statSync(path).mode & 0o700);
    } catch {
      // A mounted volume may belong to someone else, or have no modes.
    }
  }
}

/** The lock is the operating system's, so a killed process cannot leave it behind. */
function lockFolder(dataDir: string): Database.Database {
  const lock = new Database(join(dataDir, 'turnreel.lock'), { timeout: 300 });
  try {
    lock.pragma('journal_mode = MEMORY');
    return lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY')) throw error;
    throw new TurnreelError(
      'conflict',
      `Another Turnreel is using ${dataDir}. Stop it, or choose another --data folder.`,
    );
  }
}

function prepareToWrite(client: Database.Database): void {
  // This build's default in WAL mode does not sync each commit.
  client.pragma('synchronous = FULL');
  // On macOS an ordinary sync leaves the data in the drive's cache.
  client.pragma('fullfsync = ON');
  client.pragma('secure_delete = ON');
  // Otherwise each statement saves the pages it changes to a temporary file.
  client.pragma('temp_store = MEMORY');
  client.pragma('journal_size_limit = 24000000');
  // Two connections write, and each one's commit empties the other's cache.
  client.pragma('cache_size = -4000');
}

export function openAsOwner(dataDir: string, onUpgrade?: Progress): Opened {
  let lock: Database.Database | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    checkFormat(databasePath(dataDir));
    lock = lockFolder(dataDir);
    const client = new Database(databasePath(dataDir));
    keepPrivate(dataDir);
    // Packs span many pages, and each page costs system calls. Only a new file takes this size.
    client.pragma('page_size = 8192');
    client.pragma('auto_vacuum = INCREMENTAL');
    client.pragma('journal_mode = WAL');
    prepareToWrite(client);
    // A migration sorts and rewrites whole tables, which need not fit in memory.
    client.pragma('temp_store = FILE');
    migrateTables(client, onUpgrade);
    client.pragma('temp_store = MEMORY');
    return {
      client,
      close() {
        client.close();
        lock?.close();
      },
    };
  } catch (error) {
    lock?.close();
    if (error instanceof TurnreelError) throw error;
    throw new TurnreelError(
      'unavailable',
      `Cannot use ${dataDir} for data: ${messageOf(error)}. Check the folder, or choose another with --data.`,
    );
  }
}

/** Does what the owner's opening would do to an older store, and tells how far it has come. */
export function upgradeTables(dataDir: string, onProgress: Progress): void {
  let format: number;
  try {
    format = checkFormat(databasePath(dataDir));
  } catch {
    // Opening it reports what is wrong.
    return;
  }
  if (format > 0 && format < FORMAT_VERSION) openAsOwner(dataDir, onProgress).close();
}

export function openForWriting(dataDir: string): Opened {
  const client = new Database(databasePath(dataDir), { fileMustExist: true });
  prepareToWrite(client);
  return { client, close: () => client.close() };
}

export function openForReading(dataDir: string): Opened {
  checkFormat(databasePath(dataDir));
  const client = new Database(databasePath(dataDir), { readonly: true });
  return { client, close: () => client.close() };
}
