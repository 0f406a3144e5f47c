import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { holdsText, segmentsIn, tempFolder } from '../../test/folders.ts';
import { leaveWorkInHand, NO_WAITS, PatientSender, until } from '../../test/patient-sender.ts';
import { startServer, turnreel } from '../../test/server.ts';
import { startPostgres, startS3 } from '../../test/services.ts';

let postgres = null;
let s3 = null;
beforeAll(async () => {
  [postgres, s3] = await Promise.all([startPostgres(), startS3()]);
});
afterAll(() => Promise.all([postgres?.dispose(), s3?.dispose()]));

const tiersOf = async (server) => (await server.get('/api/status')).tiers;

test('copy moves a SQLite store and its archive to PostgreSQL and S3, and resumes after a kill', async () => {
  const sender = new PatientSender();
  const first = await startServer({ flags: NO_WAITS });
  const { dataDir } = first;
  await sender.add(0, 900).sendAll(() => first);
  await first.post('/api/maintenance');
  await first.stop();
  const source = await startServer({ dataDir });
  await sender.add(890, 920).sendAll(() => source);
  const answers = (server) =>
    Promise.all(
      ['sessions?limit=500', 'sessions?q=%22s900+turn%22', 'stats', 'tool-calls'].map((path) =>
        server.get(`/api/${path}`),
      ),
    );
  const before = await answers(source);

  const target = ['--database-url', await postgres.createDatabase(), '--archive-url', `${s3.url}/copied`];
  const copy = (options) => turnreel(['copy', '--data', dataDir, ...target], { env: s3.env, ...options });
  expect((await copy()).stderr).toMatch(/Another Turnreel is using/);
  await source.stop();
  expect(await copy({ killAt: /of 920 sessions/ })).toMatchObject({ status: null });
  await expect(startServer({ flags: target, env: s3.env })).rejects.toThrow(/copy to this database is unfinished/);
  const resumed = await copy();
  expect(resumed).toMatchObject({ status: 0, stdout: expect.stringMatching(/920 {2}sessions/) });
  expect(resumed.stderr).not.toContain('Copied 200 of');
  expect((await copy()).stderr).toMatch(/already holds a finished copy/);

  const node = await startServer({ flags: target, env: s3.env });
  expect(await answers(node)).toEqual(before);
  await sender.add(0, 950).sendAll(() => node);
  await sender.expectAllOnceIn(node);
});

test('a session deleted between two attempts at a copy is nowhere in the target', async () => {
  const source = await startServer({ flags: NO_WAITS });
  const { dataDir } = source;
  await new PatientSender().add(0, 900).sendAll(() => source);
  await source.post('/v1/turns', { session_id: 'leaver', turn: 1, response: 'marmalade', outcome: 'failure' });
  await source.post('/api/maintenance');
  await source.stop();
  const archive = tempFolder();
  const target = ['--database-url', await postgres.createDatabase(), '--archive-url', pathToFileURL(archive).href];
  const copy = (options) => turnreel(['copy', '--data', dataDir, ...target], options);
  await copy({ killAt: /of 901 sessions/ });
  expect(holdsText(archive, 'marmalade')).toBe(true);

  const again = await startServer({ dataDir });
  await again.call('DELETE', '/api/sessions/leaver');
  await again.post('/api/maintenance');
  await again.stop();
  expect(await copy()).toMatchObject({ status: 0 });
  expect(holdsText(archive, 'marmalade')).toBe(false);
  expect(await turnreel(['doctor', ...target])).toMatchObject({ status: 0 });
});

test('copy takes along parts, histories and the ratings of cold sessions', async () => {
  const { dataDir, expectWholeIn } = await leaveWorkInHand();
  const archive = pathToFileURL(join(tempFolder(), 'new')).href;
  const target = ['--database-url', await postgres.createDatabase(), '--archive-url', archive];
  expect(await turnreel(['copy', '--data', dataDir, ...target])).toMatchObject({ status: 0 });
  expect(await turnreel(['doctor', ...target])).toMatchObject({ status: 0 });
  await expectWholeIn(await startServer({ flags: target }));
});

test('SQLite can move its archive to S3, and still opens what it archived before', async () => {
  const sender = new PatientSender();
  const first = await startServer({ flags: NO_WAITS });
  await sender.add(0, 10).sendAll(() => first);
  await first.post('/api/maintenance');
  await first.stop();
  const local = segmentsIn(first.dataDir);
  const flags = [...NO_WAITS, '--archive-url', `${s3.url}/sqlite`];
  const server = await startServer({ dataDir: first.dataDir, flags, env: s3.env });
  await sender.add(10, 20).sendAll(() => server);
  await server.post('/api/maintenance');
  expect([(await tiersOf(server)).cold, segmentsIn(first.dataDir)]).toEqual([20, local]);
  await sender.expectAllOnceIn(server);
});

test('under load, a killed node, a crashed database and a stopped object store lose and double nothing', async () => {
  const store = ['--database-url', await postgres.createDatabase(), '--archive-url', `${s3.url}/cluster`];
  const start = () => startServer({ flags: [...store, ...NO_WAITS], env: s3.env });
  const nodes = await Promise.all([start(), start(), start()]);
  const sender = new PatientSender();
  let attempts = 0;
  const anyNode = () => nodes[attempts++ % nodes.length];
  /** Sends two turns of each session, from three senders, and causes the fault half way through. */
  async function underLoad(first, end, fault) {
    const half = sender.add(first, end).add(first, end).unacknowledged / 2;
    const faulting = until(() => sender.unacknowledged <= half).then(fault);
    await Promise.all([faulting, ...nodes.map(() => sender.sendAll(anyNode))]);
  }

  await underLoad(0, 200, () => nodes.pop().stop('SIGKILL'));
  await until(async () => (await tiersOf(nodes[0])).cold > 0);

  await underLoad(150, 350, async () => {
    await postgres.stop('immediate');
    const { status, headers } = await sender.add(350, 351).sendOne(nodes[1]);
    expect([status, headers.has('retry-after')]).toEqual([503, true]);
    await postgres.start();
  });
  await sender.sendAll(anyNode);
  await nodes[0].post('/api/maintenance');

  await underLoad(400, 500, () => s3.stop());
  await sender.add(500, 530).sendAll(anyNode);
  await nodes[1].call('POST', '/api/maintenance');
  expect((await nodes[1].call('GET', '/api/sessions/s501')).json.session.tier).toBe('hot');
  await s3.start();
  await until(async () => (await nodes[0].call('GET', '/api/sessions/s501')).json.session.tier === 'cold');

  await nodes[0].post('/api/maintenance');
  await sender.expectAllOnceIn(nodes[1]);
  expect(await turnreel(['doctor', ...store], { env: s3.env })).toMatchObject({ status: 0 });
}, 240_000);

test('live updates and revoked keys reach the other node', async () => {
  const flags = ['--database-url', await postgres.createDatabase()];
  const [a, b] = await Promise.all([startServer({ flags }), startServer({ flags })]);
  const keys = (...args) => turnreel(['keys', ...args, '--data', a.dataDir]);
  const headers = { authorization: `Bearer ${(await keys('create', '--role', 'admin')).stdout.trim()}` };
  const statusOnB = async (own) => (await b.call('GET', '/api/status', undefined, own)).status;
  await until(async () => (await statusOnB({})) === 401);

  const stream = (await fetch(`${b.url}/api/live`, { headers })).body.pipeThrough(new TextDecoderStream()).getReader();
  await stream.read();
  await a.post('/v1/turns', { session_id: 'news', turn: 1, response: 'Hi.' }, headers);
  expect((await stream.read()).value).toContain('"sessionIds":["news"]');

  const [{ id }] = (await a.call('GET', '/api/keys', undefined, headers)).json.keys;
  expect(await keys('revoke', id)).toMatchObject({ status: 0 });
  while (!(await stream.read()).done);
  expect(await statusOnB(headers)).toBe(401);
});
