import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { databasePath } from '../../db/sqlite/files.ts';
import { tempFolder } from '../../test/folders.ts';
import { until } from '../../test/patient-sender.ts';
import { startServer, turnreel } from '../../test/server.ts';

const NOTHING_AGES = ['--hold', '36500d', '--hot', '36500d', '--hot-failed', '36500d'];
/** What the server has just written when it is killed: as each blocking part begins, and as the rebuild does. */
const KILLED_AT = [/changing its tables/, /changing its tables|counting its totals|http:/, /counting its totals|http:/];
const eventsIn = (exported) => exported.split('\n').slice(1);

test.each(['format-1', 'format-2'])('the upgrade of %s survives kill -9 in each of its parts', async (name) => {
  const saved = fileURLToPath(new URL(`../../test/fixtures/${name}`, import.meta.url));
  const unzipped = (file) => gunzipSync(readFileSync(join(saved, file)));
  const dataDir = tempFolder();
  cpSync(join(saved, 'archive'), join(dataDir, 'archive'), { recursive: true });
  writeFileSync(databasePath(dataDir), unzipped('turnreel.db.gz'));
  // The fixture has a key whose secret nobody knows.
  if (name === 'format-2') new Database(databasePath(dataDir)).exec('delete from keys').close();

  let log = '';
  for (const killAt of KILLED_AT) {
    const serve = ['serve', '--port', '0', '--grpc-port', 'off', '--data', dataDir, ...NOTHING_AGES];
    const { status, stderr } = await turnreel(serve, { killAt });
    expect(status, stderr).toBeNull();
    log += stderr;
  }
  const start = () => startServer({ dataDir, flags: NOTHING_AGES });
  log += (await (await start()).stop('SIGKILL')).stderr;
  expect(log).toMatch(/Upgrading the store: changing its tables, 0%.*Upgrading the store: counting its totals/s);

  const server = await start();
  await until(async () => !/being read again/.test((await server.get('/api/stats?q=zurich')).notice));
  const status = await server.get('/api/status');
  expect(status.tiers).toEqual({ held: 2, hot: 2, cold: 1, dropped: 100 });
  for (const [id, exported] of Object.entries(JSON.parse(unzipped('exports.json.gz'))))
    expect(eventsIn(await server.get(`/api/sessions/${id}/export`)), id).toEqual(eventsIn(exported));
  expect((await server.list('zurich')).map(({ id }) => id).sort()).toEqual(['held', 'hot', 'pinned', 'unfiled']);
  const { sessions, tokens } = await server.get('/api/stats');
  expect((await server.get('/api/overview?range=all')).total).toMatchObject({ sessions, tokens });
  const { tiers } = await server.get('/api/storage');
  for (const { bytes } of Object.values(tiers)) expect(bytes).toBeGreaterThan(0);
  await server.stop();
  expect(await turnreel(['doctor', '--data', dataDir])).toMatchObject({ status: 0 });
});
