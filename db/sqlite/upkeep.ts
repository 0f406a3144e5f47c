import type { Database } from 'better-sqlite3';

const PAGES_PER_STEP = 500;

/** One step of merging the search index, which is what removes deleted text from it. False when done. */
export function mergeSearchIndex(client: Database, starting: boolean): boolean {
  const changes = () => Number(client.prepare('select total_changes()').pluck().get());
  const before = changes();
  // A negative page count asks for everything to be merged; positive ones then carry on with that.
  client
    .prepare(`insert into search (search, rank) values ('merge', ${starting ? -PAGES_PER_STEP : PAGES_PER_STEP})`)
    .run();
  return changes() - before > 1;
}

/** One step of cutting free pages off the database file. False when done. */
export function releaseFreePages(client: Database): boolean {
  if (Number(client.pragma('freelist_count', { simple: true })) === 0) return false;
  client.exec(`pragma incremental_vacuum(${PAGES_PER_STEP})`);
  return true;
}

/** False when a long read kept the log from being emptied. */
export function emptyWriteAheadLog(client: Database): boolean {
  // Waiting for that read would hold up acknowledgements.
  const patience = client.pragma('busy_timeout', { simple: true });
  client.pragma('busy_timeout = 100');
  try {
    return client.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    client.pragma(`busy_timeout = ${patience}`);
  }
}
