import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tempFolder } from '../../test/folders.ts';
import { execute } from '../../test/services.ts';
import { locationOf, openStore, POSTGRES } from '../../test/store.ts';
import { databasePath } from '../sqlite/files.ts';

const RELEASED = POSTGRES ? ['postgres-format-2'] : ['format-1', 'format-2'];
const eventsIn = (exported) => exported.split('\n').slice(1);

test.each(RELEASED)('the store saved as %s opens whole', async (name) => {
  const saved = fileURLToPath(new URL(`../../test/fixtures/${name}`, import.meta.url));
  const unzipped = (file) => gunzipSync(readFileSync(join(saved, file)));
  const dataDir = tempFolder();
  cpSync(join(saved, 'archive'), join(dataDir, 'archive'), { recursive: true });
  if (POSTGRES) await execute((await locationOf(dataDir)).databaseUrl, String(unzipped('dump.sql.gz')));
  else writeFileSync(databasePath(dataDir), unzipped('turnreel.db.gz'));
  const store = openStore({}, dataDir);
  await store.writer.catchUp();
  await store.reindexed();

  expect(await store.status()).toMatchObject({ backlog: 0, tiers: { held: 2, hot: 2, cold: 1, dropped: 100 } });
  for (const [id, exported] of Object.entries(JSON.parse(unzipped('exports.json.gz')))) {
    expect(eventsIn(await store.exported(id)), id).toEqual(eventsIn(exported));
  }
  expect(await store.session('hot')).toMatchObject({
    turns: [{ response: 'Zürich 東京' }],
    feedback: [{ comment: 'Wrong city', turn: 1 }],
  });
  expect((await store.session('cold')).turns).toHaveLength(4);
  expect((await store.session('n0')).turns).toMatchObject([
    { sampledOut: true, modelCall: { costUsd: POSTGRES ? 0.000025 : 0.00001 } },
  ]);
  expect([await store.ids('zurich'), await store.ids('pinned:true')]).toEqual([
    ['held', 'hot', 'pinned', 'unfiled'],
    ['pinned'],
  ]);
  expect((await store.reader.overview('default', {})).total.tokens).toEqual((await store.stats()).tokens);
  expect(store.errors).toEqual([]);
  if (name === 'format-1') return;
  expect(await store.reader.listKeys()).toMatchObject([{ name: 'dashboard', role: 'read', revokedAt: null }]);
  expect(await store.reader.getDocument('default', 'note')).toEqual({ kept: true });
  if (POSTGRES)
    expect([await store.ids('feedback:unread'), await store.ids('feedback:positive')]).toEqual([['held'], []]);
});
