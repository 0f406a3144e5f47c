import type { Database } from 'better-sqlite3';

const LOG_PAGES = 1500;

const pagesPerStep = (client: Database) => Math.ceil(Number(client.pragma('wal_autocheckpoint', { simple: true })) / 2);

/** A log that fills the disk cannot be emptied into the database, so on a small disk it is kept well within `bytes`. */
export function limitWriteAheadLog(client: Database, bytes: number): void {
  const pages = Math.ceil(bytes / 8 / Number(client.pragma('page_size', { simple: true })));
  client.pragma(`wal_autocheckpoint = ${Math.min(LOG_PAGES, pages)}`);
}

/** One step of merging the search index, which is what removes deleted text from it. False when done. */
export function mergeSearchIndex(client: Database, starting: boolean): boolean {
  const changes = () => Number(client.prepare('select total_changes()').pluck().get());
  const before = changes();
  const pages = pagesPerStep(client);
  // A negative page count asks for everything to be merged; positive ones then carry on with that.
  client.prepare(`insert into search (search, rank) values ('merge', ${starting ? -pages : pages})`).run();
  return changes() - before > 1;
}

/** One step of cutting free pages off the database file. False when done. */
export function releaseFreePages(client: Database): boolean {
  if (Number(client.pragma('freelist_count', { simple: true })) === 0) return false;
  client.exec(`pragma incremental_vacuum(${pagesPerStep(client)})`);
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
