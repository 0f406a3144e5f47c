import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { noise } from '../../test/events.ts';
import { bytesIn, tempFolder } from '../../test/folders.ts';
import { PatientSender } from '../../test/patient-sender.ts';
import { startServer } from '../../test/server.ts';

const succeeds = (command, ...args) => spawnSync(command, args).status === 0;

/** A small file system where the user may mount one; else a limit on the size of the server's files. */
function smallDisk() {
  const folder = tempFolder();
  if (!succeeds('mount', '-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', folder)) {
    const limit = (bytes) => (server) =>
      expect(succeeds('prlimit', `--pid=${server.pid}`, `--fsize=${bytes}:`)).toBe(true);
    return { dataDir: folder, fill: limit(2e6), free: limit('unlimited'), isMounted: false };
  }
  onTestFinished(() => succeeds('umount', '--lazy', folder));
  const ballast = join(folder, 'ballast');
  return {
    dataDir: join(folder, 'data'),
    fill: () => writeFileSync(ballast, Buffer.alloc(22 * 2 ** 20)),
    free: () => rmSync(ballast),
    isMounted: true,
  };
}

test.runIf(process.platform === 'linux')('a full disk answers 503, and recovers without a restart', async () => {
  const { dataDir, fill, free } = smallDisk();
  const server = await startServer({ dataDir });
  const sender = new PatientSender();
  fill(server);
  let reply = { status: 200 };
  for (let first = 0; reply.status === 200; first += 20) reply = await sender.add(first, first + 20).sendOne(server);
  expect([reply.status, reply.headers.has('retry-after'), reply.json.error.message]).toEqual([
    503,
    true,
    expect.stringMatching(/disk/),
  ]);
  expect((await server.call('GET', '/api/sessions')).status).toBe(200);

  free(server);
  await sender.add(0, 100).sendAll(() => server);
  await sender.expectAllOnceIn(server);
});

const bulky = (n) =>
  Array.from({ length: 10 }, (_, i) => ({
    session_id: `s${n}-${i}`,
    user_id: n % 2 ? 'odd' : 'even',
    response: noise(10 * n + i, 20_000),
    outcome: 'failure',
  }));

/** Sends from several senders until maintenance can make no more room, and returns how many sessions it took. */
async function sendUntilFull(server) {
  let sessions = 0;
  const hasRoom = async () =>
    (await server.call('GET', '/healthz')).json.ok || (await server.post('/api/maintenance')).problems.length === 0;
  for (let n = 0; await hasRoom(); n += 4) {
    const replies = await Promise.all([0, 1, 2, 3].map((i) => server.call('POST', '/v1/turns', bulky(n + i))));
    expect(replies.filter(({ status }) => status !== 200 && status !== 503)).toEqual([]);
    sessions += 10 * replies.filter(({ status }) => status === 200).length;
  }
  return sessions;
}

async function expectFullUntilCleanedUp(server, cause) {
  const problem = expect.stringMatching(cause);
  const refused = await server.call('POST', '/v1/turns', bulky(1000));
  expect([refused.status, refused.headers.has('retry-after'), refused.json.error.message]).toEqual([
    503,
    true,
    problem,
  ]);
  expect(await server.call('GET', '/healthz')).toMatchObject({ status: 200, json: { ok: false, problem } });
  expect((await server.call('GET', '/healthz?for=ingest')).status).toBe(503);
  expect((await server.get('/api/storage')).problems).toEqual([problem]);

  const deletion = await server.call('DELETE', '/api/sessions?q=user:odd');
  expect(deletion.status, deletion.text).toBe(200);
  expect(await server.post('/api/maintenance')).toMatchObject({ problems: [] });
  expect((await server.call('GET', '/healthz?for=ingest')).json).toEqual({ ok: true });
  await server.post('/v1/turns', bulky(1000));
}

test.runIf(process.platform === 'linux')('ingest stops while there is room to clean up', async ({ skip }) => {
  const { dataDir, isMounted } = smallDisk();
  skip(!isMounted, 'This user cannot mount a small disk');
  const server = await startServer({ dataDir });
  const sessions = await sendUntilFull(server);
  expect(await server.get('/api/stats')).toMatchObject({ sessions });
  await expectFullUntilCleanedUp(server, /disk is nearly full/);
});

test('a burst is refused near --max-disk, and taken again once there is room', async () => {
  const server = await startServer({ flags: ['--max-disk', '20MB'] });
  const sessions = await sendUntilFull(server);
  expect(await server.get('/api/stats')).toMatchObject({ sessions });
  expect(bytesIn(server.dataDir)).toBeLessThan(25e6);
  await expectFullUntilCleanedUp(server, /reached --max-disk/);
});
