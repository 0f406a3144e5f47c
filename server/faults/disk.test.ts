import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../test/folders.ts';
import { Ledger } from '../../test/ledger.ts';
import { startServer } from '../../test/server.ts';

const succeeds = (command, ...args) => spawnSync(command, args).status === 0;

/** A small file system where the user may mount one; else a limit on the size of the server's files. */
function smallDisk() {
  const folder = tempFolder();
  if (!succeeds('mount', '-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', folder)) {
    const limit = (bytes) => (server) =>
      expect(succeeds('prlimit', `--pid=${server.pid}`, `--fsize=${bytes}:`)).toBe(true);
    return { dataDir: folder, fill: limit(2e6), free: limit('unlimited') };
  }
  onTestFinished(() => succeeds('umount', '--lazy', folder));
  const ballast = join(folder, 'ballast');
  return {
    dataDir: join(folder, 'data'),
    fill: () => writeFileSync(ballast, Buffer.alloc(22 * 2 ** 20)),
    free: () => rmSync(ballast),
  };
}

test.runIf(process.platform === 'linux')('a full disk answers 503, and recovers without a restart', async () => {
  const { dataDir, fill, free } = smallDisk();
  const server = await startServer({ dataDir });
  const ledger = new Ledger();
  fill(server);
  let reply = { status: 200 };
  for (let first = 0; reply.status === 200; first += 20) reply = await ledger.add(first, first + 20).sendOne(server);
  expect([reply.status, reply.headers.has('retry-after'), reply.json.error.message]).toEqual([
    503,
    true,
    expect.stringMatching(/disk/),
  ]);
  expect((await server.call('GET', '/api/sessions')).status).toBe(200);

  free(server);
  await ledger.add(0, 100).sendAll(() => server);
  await ledger.expectAllOnceIn(server);
});
