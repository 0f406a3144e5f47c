import { once } from 'node:events';
import { get } from 'node:http';
import { serve } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { dismissal } from '../../ingest/feedback.ts';
import { asExport } from '../../ingest/import/turnreel-files.ts';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { openNode } from '../../test/nodes.ts';
import { openStore } from '../../test/store.ts';
import { createApp } from '../app.ts';
import { Authenticator } from './authenticator.ts';
import { FAILURES_PER_MINUTE } from './failures.ts';

/** One of several servers on a store, in this process. */
async function setUp() {
  const store = openStore();
  const clock = { now: 0 };
  const now = () => clock.now;
  const node = openNode(store, { now });
  const authenticator = new Authenticator(node, { elapsed: now });
  const server = serve({ fetch: createApp(node, [], authenticator).fetch, hostname: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  async function call(key, path, body) {
    const headers = { 'x-api-key': key?.secret ?? '' };
    const reply = await fetch(url + path, { method: body ? 'POST' : 'GET', headers, body });
    return { status: reply.status, text: await reply.text() };
  }
  const make = (project, role) => authenticator.keyring.create({ project, role, name: null });
  return { store, clock, node, authenticator, url, call, make };
}

test('while the store is down, /healthz answers, and /metrics to the admins last known', async () => {
  const { clock, node, authenticator, url, call, make } = await setUp();
  const admin = await make('a', 'admin');
  const reader = await make('a', 'read');
  const revoked = await make('a', 'admin');
  await authenticator.keyring.revoke(revoked.id);
  await call(admin, '/metrics');
  const unseen = await new Authenticator(node).keyring.create({ project: 'a', role: 'admin', name: null });
  node.cutOff();
  for (let scrape = 0; scrape < 3; scrape++) {
    clock.now += 4 * MINUTE;
    expect(await call(admin, '/metrics')).toEqual({
      status: 200,
      text: expect.stringMatching(/^turnreel_store_up 0$/m),
    });
  }
  const statuses = [];
  for (const key of [undefined, revoked, reader, unseen]) statuses.push((await call(key, '/metrics')).status);
  expect(statuses).toEqual([401, 401, 403, 503]);
  expect((await call(admin, '/api/access')).status).toBe(503);
  expect(node.logged.filter(({ level }) => level === 'error')).toHaveLength(3);
  const [probe] = await once(get(`${url}/healthz`, { headers: { host: 'traces.example' } }), 'response');
  expect(probe.resume().statusCode).toBe(200);

  // In so long a silence the store may have been back, and the key revoked.
  clock.now += 6 * MINUTE;
  expect((await call(admin, '/metrics')).status).toBe(503);
});

test("an ingest key imports an export without its dismissals, and an admin's import keeps them", async () => {
  const { store, call, make } = await setUp();
  const file = asExport([readTurnRecord({ session_id: 's', turn: 1 }), dismissal('s', 'loop', true)]);
  const outcomes = [];
  for (const role of ['ingest', 'admin']) {
    const sender = await make(role, role);
    const reader = await make(role, 'read');
    const { sessions, rejected } = JSON.parse((await call(sender, '/v1/import', file)).text);
    await store.writer.catchUp();
    const { text } = await call(reader, '/api/sessions/s/export');
    outcomes.push({ sessions, rejected, dismissed: text.includes('findingId') });
  }
  expect(outcomes).toEqual([
    { sessions: 1, rejected: [{ line: 3, message: expect.stringContaining('admin key') }], dismissed: false },
    { sessions: 1, rejected: [], dismissed: true },
  ]);
});

test('an ingest key cannot undo a dismissal by sending feedback with its id', async () => {
  const { store, call, make } = await setUp();
  const admin = await make('a', 'admin');
  const sender = await make('a', 'ingest');
  await call(
    admin,
    '/v1/import',
    asExport([readTurnRecord({ session_id: 's', turn: 1 }), dismissal('s', 'loop', true)]),
  );
  const feedback = JSON.stringify({ session_id: 's', id: 'dismissal loop', value: false });
  expect((await call(sender, '/v1/feedback', feedback)).status).toBe(200);
  await store.writer.catchUp();
  expect((await call(admin, '/api/sessions/s/export')).text).toContain('"findingId":"loop"');
});

test("a refused key shows in its own project, and an unknown one to every project's admins", async () => {
  const { clock, authenticator, call, make } = await setUp();
  const admin = await make('a', 'admin');
  const reader = await make('a', 'read');
  const revoked = await make('a', 'ingest');
  const otherAdmin = await make('default', 'admin');
  const otherReader = await make('default', 'read');
  await authenticator.keyring.revoke(revoked.id);
  const send = (key, path) => {
    clock.now += SECOND;
    return call(key, path, '{}');
  };
  await send(revoked, '/v1/turns');
  await send({ secret: admin.secret.slice(0, 40) }, '/v1/logs');
  await send(undefined, '/v1/private');
  for (let n = 0; n < FAILURES_PER_MINUTE; n++) await send({ secret: 'wrong' }, '/v1/traces');

  const seenBy = async (key) =>
    JSON.parse((await call(key, '/api/refusals')).text).refused.map((it) => `${it.route} ${it.status} x${it.times}`);
  const own = ['/v1/logs 401 x1', '/v1/turns 401 x1'];
  const unknown = ['/v1/traces 429 x2', '/v1/traces 401 x18', 'An unknown route 401 x1'];
  expect([await seenBy(admin), await seenBy(reader)]).toEqual([[...unknown, ...own], own]);
  expect([await seenBy(otherAdmin), await seenBy(otherReader)]).toEqual([unknown, []]);
});
