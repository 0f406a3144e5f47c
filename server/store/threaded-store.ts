import { databaseBytes } from '../../db/sqlite/files.ts';
import {
  READ_METHODS,
  type ReportError,
  type Store,
  type StoreOptions,
  type StoreReads,
  WRITE_METHODS,
} from '../../db/store.ts';
import { startWorker, type WorkerHandle } from './rpc.ts';

/** Reads whose cost grows with the number of sessions. */
const SCANS: (keyof StoreReads)[] = [
  'stats',
  'histogram',
  'groups',
  'toolFigures',
  'storage',
  'listToolCalls',
  'listTraits',
];
/** From this size on, a scan of SQLite would hold up lists and replays noticeably. */
const LARGE_DATABASE_BYTES = 200e6;
/** A busy thread fills all the room it has for young objects, and a reader gains no speed from more. */
const READER_YOUNG_MB = 12;

type Call = WorkerHandle['call'];

function forward(methods: string[], call: Call) {
  return methods.map((method) => [method, (...args: unknown[]) => call(method, args)]);
}

/** Assembling sessions takes time and better-sqlite3 is synchronous, so writes and reads each get a thread. */
export async function openStore(options: StoreOptions, report: ReportError): Promise<Store> {
  const startReader = () =>
    startWorker(new URL('./reader-worker.js', import.meta.url), options, report, READER_YOUNG_MB);
  // Both load side by side; the reader connects at its first call, once the writer has migrated.
  const startingReader = startReader();
  const writer = await startWorker(new URL('./writer-worker.js', import.meta.url), options, report).catch(
    async (error) => {
      await (await startingReader).close();
      throw error;
    },
  );
  const reader = await startingReader;

  let scanner: Promise<WorkerHandle> | undefined;
  const scan: Call = async (method, args) => {
    if (options.databaseUrl === undefined && databaseBytes(options.dataDir) >= LARGE_DATABASE_BYTES)
      scanner ??= startReader().catch(() => reader);
    return (await (scanner ?? reader)).call(method, args);
  };

  return {
    ...Object.fromEntries([
      ...forward(Object.keys(READ_METHODS), reader.call),
      ...forward(SCANS, scan),
      ...forward(Object.keys(WRITE_METHODS), writer.call),
    ]),
    async close() {
      // The last connection to close folds SQLite's log into the database, and only the writer's can.
      await (await scanner)?.close();
      await reader.close();
      await writer.close();
    },
  };
}
