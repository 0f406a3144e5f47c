import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PatientSender, until } from '../../test/patient-sender.ts';
import { startServer } from '../../test/server.ts';
import { startPostgres } from '../../test/services.ts';

/** Far more than any of these waits should take, and less than the database's own timeouts. */
const PROMPT_MS = 20_000;

let postgres = null;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.dispose());

async function clientOf(url) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** Stops every process of this file's own PostgreSQL. Returns what lets them go on. */
async function freeze(client) {
  const { rows } = await client.query("select pg_read_file('postmaster.pid') as text");
  const postmaster = Number.parseInt(rows[0].text, 10);
  process.kill(postmaster, 'SIGSTOP');
  const children = readFileSync(`/proc/${postmaster}/task/${postmaster}/children`, 'utf8').match(/\d+/g).map(Number);
  for (const pid of children) process.kill(pid, 'SIGSTOP');
  const stopped = [...children, postmaster];
  const thaw = () => {
    for (const pid of stopped.splice(0)) process.kill(pid, 'SIGCONT');
  };
  onTestFinished(thaw);
  return thaw;
}

async function promptly(work) {
  let result = null;
  work.then((value) => {
    result = { value };
  });
  await expect.poll(() => result, { timeout: PROMPT_MS }).not.toBeNull();
  return result.value;
}

test.runIf(process.platform === 'linux')(
  'a frozen database gives a prompt 503, and a slow one its answer',
  async () => {
    const url = await postgres.createDatabase();
    const flags = ['--database-url', url];
    const [server, stopping] = await Promise.all([startServer({ flags }), startServer({ flags })]);
    const client = await clientOf(url);
    const sender = new PatientSender();
    await sender.add(0, 20).sendAll(() => server);
    await server.settle();

    await client.query('begin; lock table facets, tool_calls');
    const slow = server.call('GET', '/api/tool-calls');
    await client.query('select pg_sleep(6); commit');
    expect((await slow).status).toBe(200);

    const thaw = await freeze(client);
    const asked = [
      sender.add(0, 20).sendOne(server),
      server.call('GET', '/api/sessions'),
      server.call('GET', '/api/storage'),
    ];
    for (const { status, text } of await promptly(Promise.all(asked)))
      expect([status, text]).toEqual([503, expect.stringMatching(/does not answer|cannot be read/)]);
    expect((await server.call('GET', '/healthz')).status).toBe(200);
    await promptly(stopping.stop());
    thaw();
    await sender.sendAll(() => server);
    await until(async () => (await server.call('GET', '/api/status')).status === 200);
    await sender.expectAllOnceIn(server);
  },
);

/** A way to the database that passes nothing more of a connection once it has taken the lock that every build needs. */
async function stallingProxy(url, passes) {
  const target = new URL(url);
  const state = { isArmed: false, hasStalled: false };
  const proxy = createServer((near) => {
    const far = connect(Number(target.port), target.hostname);
    let holdsLock = false;
    for (const socket of [near, far]) socket.on('error', () => {});
    onTestFinished(() => void far.destroy());
    far.pipe(near);
    near.on('data', (bytes) => {
      if (state.hasStalled) return;
      state.hasStalled = holdsLock;
      far.write(holdsLock ? passes(bytes) : bytes);
      holdsLock =
        state.isArmed && bytes.includes('on conflict') && bytes.includes('settings') && bytes.includes('revision');
    });
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void proxy.close());
  return Object.assign(state, { url: Object.assign(new URL(url), { port: proxy.address().port }).href });
}

test.each([
  ['between two statements', (bytes) => bytes.subarray(0, 0)],
  ['half way through a statement', (bytes) => bytes.subarray(0, -20)],
])("a server that is paused %s holds up no other's sessions", async (_, passes) => {
  const url = await postgres.createDatabase();
  const proxy = await stallingProxy(url, passes);
  const paused = await startServer({ flags: ['--database-url', proxy.url] });
  const other = await startServer({ flags: ['--database-url', url] });
  const sender = new PatientSender();
  proxy.isArmed = true;
  while (!proxy.hasStalled)
    await sender
      .add(0, 20)
      .sendAll(() => other)
      .then(() => Promise.race([other.settle(), until(() => proxy.hasStalled)]));
  process.kill(paused.pid, 'SIGSTOP');

  await sender.add(0, 60).sendAll(() => other);
  await promptly(other.settle());
  await sender.expectAllOnceIn(other);
});
