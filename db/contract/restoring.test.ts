import { readFileSync } from 'node:fs';
import { getTableName, sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { DAY } from '../../lib/units.ts';
import { segmentsIn } from '../../test/folders.ts';
import { plain } from '../../test/records.ts';
import { openStore, POSTGRES } from '../../test/store.ts';
import { ALL_TABLES } from '../all-tables.ts';
import { settings } from '../sql/tables.ts';

/** Leaves the database as a dump from before the first session would, under a server that goes on running. */
async function restoreEmptyDump(store) {
  const { db } = (await store.opened).context;
  // The salt is as old as the store, so every dump has it.
  const tables = [...ALL_TABLES.filter((table) => table !== settings).map(getTableName), 'search'];
  if (POSTGRES) return db.run(sql.raw(`truncate ${tables} restart identity`));
  for (const table of [...tables, 'sqlite_sequence']) await db.run(sql.raw(`delete from ${table}`));
}

test('a session that takes an old row key shows nothing of its former owner', async () => {
  const store = openStore();
  await store.records(plain('theirs'));
  await store.session('theirs');
  await restoreEmptyDump(store);
  store.project = 'other';
  await store.records(plain('ours'));
  expect((await store.session('ours')).turns).toMatchObject([{ response: 'secretours' }]);
});

test('a segment that takes an old row key overwrites no file', async () => {
  const store = openStore({ hold: 0, idle: 0, hot: 0 });
  await store.records(plain('first'));
  await store.maintainAfter(DAY / 10);
  const [old] = segmentsIn(store.dataDir);
  const bytes = readFileSync(old);
  await restoreEmptyDump(store);
  await store.records(plain('second'));
  await store.maintainAfter(DAY / 10);
  expect([segmentsIn(store.dataDir).length, readFileSync(old)]).toEqual([2, bytes]);
});
