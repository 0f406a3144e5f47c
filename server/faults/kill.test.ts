import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsText, tempFolder } from '../../test/folders.ts';
import { NO_WAITS, PatientSender, until } from '../../test/patient-sender.ts';
import { startServer, turnreel } from '../../test/server.ts';

const KILLS_A_PHASE = Number(process.env.TURNREEL_TEST_KILLS ?? 2);
const ARCHIVE_LATER = ['--hold', '0s', '--idle', '0s'];

test('kill -9 during ingest, verdicts, archiving and rewriting loses and doubles nothing', async () => {
  const dataDir = tempFolder();
  const sender = new PatientSender();
  const delays = fc.sample(fc.nat(12), { seed: 9, numRuns: 4 * KILLS_A_PHASE });
  const segments = () => {
    const folder = join(dataDir, 'archive', 'default');
    return existsSync(folder) ? readdirSync(folder) : [];
  };
  const held = async (server) => (await server.call('GET', '/api/status')).json.tiers.held;
  const maintain = (server) => server.call('POST', '/api/maintenance').catch(() => {});
  const newSegment = (before = segments()) => until(() => segments().some((name) => !before.includes(name)));

  /** `begin` resolves once the work is under way. */
  async function killDuring(flags, begin) {
    const server = await startServer({ dataDir, flags });
    await begin(server);
    await sleep(delays.pop());
    await server.stop('SIGKILL');
  }

  for (let round = 0; round < KILLS_A_PHASE; round++) {
    const first = round * 300;
    await killDuring([], async (server) => {
      // Some of these sessions are cold or dropped by now.
      sender.add(Math.max(0, first - 60), first + 300).add(first, first + 300);
      while (sender.unacknowledged > 12) await sender.sendOne(server);
      // Traces of earlier rounds go on, and each server's chunks copy from its earlier ones.
      sender.startTrace();
      for (const trace of sender.traces) await trace.send(server, 4);
      for (let i = 0; i < 4; i++) sender.sendOne(server);
      for (const trace of sender.traces) trace.send(server, 3);
    });
    await killDuring(ARCHIVE_LATER, async (server) => {
      const before = await held(server);
      await sender.sendAll(() => server);
      for (const trace of sender.traces) await trace.send(server, 3);
      await server.settle();
      const waiting = Math.max(before, await held(server));
      maintain(server);
      await until(async () => (await held(server)) < Math.max(1, waiting));
    });
    await killDuring(NO_WAITS, (server) => Promise.all([newSegment(), void maintain(server)]));
    await killDuring(NO_WAITS, async (server) => {
      await maintain(server);
      const rewriting = newSegment();
      expect((await server.call('DELETE', `/api/sessions/s${first + 3}`)).status).toBe(200);
      sender.forget(`s${first + 3}`);
      maintain(server);
      await rewriting;
    });
  }

  const server = await startServer({ dataDir, flags: NO_WAITS });
  await server.post('/api/maintenance');
  await sender.expectAllOnceIn(server);
  expect(await turnreel(['doctor', '--data', dataDir])).toMatchObject({ status: 0 });
  expect([holdsText(dataDir, 's3 turn'), segments().filter((name) => !name.endsWith('.gz'))]).toEqual([false, []]);
});
