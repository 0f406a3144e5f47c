import type { Policy } from '../lib/sampling/policy.ts';
import { openArchive, prepareArchive } from './archive/open.ts';
import type { Archive } from './archive/segment.ts';
import { Projects } from './projects/cache.ts';
import { Baselines } from './sampling/baselines.ts';
import type { Access, Backend } from './sql/backend.ts';
import type { Db } from './sql/db.ts';
import type { StoreOptions } from './store.ts';

/** What the parts of a store on one thread share. Within a transaction, `db` is that transaction. */
export interface Context {
  db: Db;
  backend: Backend;
  options: StoreOptions;
  policy: Policy;
  now(): number;
  /** PostgreSQL has none unless it is given one. */
  archive: Archive | undefined;
  projects: Projects;
  baselines: Baselines;
  /** Why reads on this thread have failed for good, by the session's key. */
  damaged: Map<number, string>;
  /** For each text of a query, the keys of sessions that hold it although the search index does not say so. */
  unindexedMatches?: Map<string, number[]>;
}

export interface Opening {
  access: Access;
  /** Replaces the backend's own clock. */
  now?: () => number;
}

export async function openContext(options: StoreOptions, opening: Opening): Promise<Context> {
  const { policy, databaseUrl, dataDir } = options;
  const archive = await openArchive(options);
  const backend =
    databaseUrl === undefined
      ? (await import('./sqlite/backend.ts')).openSqlite(dataDir, opening.access)
      : await (await import('./postgres/backend.ts')).openPostgres(databaseUrl, opening.access);
  const now = opening.now ?? (() => backend.now());
  const baselines = new Baselines(policy, now);
  const context = {
    db: backend.db,
    backend,
    options,
    policy,
    now,
    archive,
    projects: new Projects(),
    baselines,
    damaged: new Map(),
  };
  // A store opens without its archive too, and each use of the archive then says what is wrong.
  if (opening.access === 'owner') await prepareArchive(context).catch(() => {});
  return context;
}

export function inTransaction<T>(context: Context, work: (context: Context) => Promise<T>): Promise<T> {
  return context.backend.transaction((db) => work({ ...context, db }));
}

export function inSnapshot<T>(context: Context, work: (context: Context) => Promise<T>): Promise<T> {
  return context.backend.snapshot((db) => work({ ...context, db }));
}

/** Makes a function of a context and some arguments into one of the arguments alone. */
export type Bind = <Args extends unknown[], Result>(
  work: (context: Context, ...args: Args) => Promise<Result>,
) => (...args: Args) => Promise<Result>;

/** `consistent` is for several statements that must see the same state. */
export function bindersOf(context: Context): { plain: Bind; consistent: Bind } {
  return {
    plain:
      (work) =>
      (...args) =>
        work(context, ...args),
    consistent:
      (work) =>
      (...args) =>
        inSnapshot(context, (within) => work(within, ...args)),
  };
}
