import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tempFolder } from '../../test/folders.ts';
import { openStore } from '../../test/store.ts';
import { FORMAT_VERSION } from '../sql/backend.ts';
import { databasePath } from './files.ts';

const versions = Array.from({ length: FORMAT_VERSION }, (_, i) => i + 1);
const eventsIn = (exported) => exported.split('\n').slice(1);

test.each(versions)('a data folder written in format %i opens whole', async (version) => {
  const saved = fileURLToPath(new URL(`../../test/fixtures/format-${version}`, import.meta.url));
  const dataDir = tempFolder();
  cpSync(join(saved, 'archive'), join(dataDir, 'archive'), { recursive: true });
  writeFileSync(databasePath(dataDir), gunzipSync(readFileSync(join(saved, 'turnreel.db.gz'))));
  const store = openStore({}, dataDir);
  await store.writer.catchUp();

  expect((await store.status()).tiers).toEqual({ held: 2, hot: 2, cold: 1, dropped: 100 });
  for (const [id, exported] of Object.entries(JSON.parse(gunzipSync(readFileSync(join(saved, 'exports.json.gz')))))) {
    expect(eventsIn(await store.exported(id)), id).toEqual(eventsIn(exported));
  }
  expect(await store.session('hot')).toMatchObject({
    turns: [{ response: 'Zürich 東京' }],
    feedback: [{ comment: 'Wrong city', turn: 1 }],
  });
  expect((await store.session('cold')).turns).toHaveLength(4);
  expect((await store.session('n0')).turns).toMatchObject([{ sampledOut: true, modelCall: { costUsd: 0.00001 } }]);
  expect([await store.ids('zurich'), await store.ids('pinned:true')]).toEqual([
    ['held', 'hot', 'pinned', 'unfiled'],
    ['pinned'],
  ]);
  expect((await store.reader.overview('default', {})).total.tokens).toEqual((await store.stats()).tokens);
  if (version < 2) return;
  expect(await store.reader.listKeys()).toMatchObject([{ name: 'dashboard', role: 'read', revokedAt: null }]);
  expect(await store.reader.getDocument('default', 'note')).toEqual({ kept: true });
});
