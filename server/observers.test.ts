import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { expect, onTestFinished, test } from 'vitest';
import { MINUTE } from '../lib/units.ts';
import { openNode } from '../test/nodes.ts';
import { openStore } from '../test/store.ts';
import { createApp } from './app.ts';
import { Authenticator } from './auth/authenticator.ts';
import { logFailure } from './log.ts';
import { Scraper } from './metrics/scrape.ts';

async function setUp() {
  const store = openStore();
  const clock = { now: 0 };
  const node = openNode(store, { now: () => clock.now });
  const server = serve({
    fetch: createApp(node, [], new Authenticator(node, { shared: false })).fetch,
    hostname: '127.0.0.1',
    port: 0,
  });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const call = async (path, body) =>
    (await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method: body ? 'POST' : 'GET', body })).text();
  return { store, clock, node, call };
}

const samplesOf = (text) =>
  Object.fromEntries([...text.matchAll(/^(\w\S*) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]));

test('metrics count requests by route, and go on while the store is down or hangs', async () => {
  const { store, node, call } = await setUp();
  const before = samplesOf(await call('/metrics'));
  const body = '{"session_id":"SECRET","turn":1}\n{"turn":1}';
  await call('/v1/turns', body);
  await call('/v1/turns', '{');
  await call('/api/sessions/SECRET-too');
  await call('/v1/SECRET', '{}');
  logFailure(node.log, 'archiving a segment', new Error('No room'));
  await store.writer.catchUp();

  const text = await call('/metrics');
  const after = samplesOf(text);
  const growth = Object.entries(after).map(([series, value]) => [series, value - (before[series] ?? 0)]);
  expect(Object.fromEntries(growth)).toMatchObject({
    'turnreel_requests_total{method="POST",route="/v1/turns",status="200"}': 1,
    'turnreel_requests_total{method="GET",route="/api/sessions/:id",status="404"}': 1,
    'turnreel_requests_total{method="POST",route="other",status="404"}': 1,
    'turnreel_request_duration_seconds_bucket{le="+Inf",method="POST",route="/v1/turns"}': 2,
    'turnreel_request_duration_seconds_count{method="POST",route="/v1/turns"}': 2,
    'turnreel_refusals_total{status="400"}': 1,
    'turnreel_job_failures_total{job="archiving"}': 1,
    'turnreel_sessions{project="default",tier="held"}': 1,
    turnreel_received_bytes_total: body.length,
    turnreel_rejected_records_total: 1,
  });
  expect(after).toMatchObject({ turnreel_store_up: 1, 'turnreel_backlog{project="default"}': 0 });
  expect(before).toHaveProperty(['turnreel_refusals_total{status="503"}']);
  expect(after['turnreel_disk_bytes{part="database"}']).toBeGreaterThan(0);
  expect(text).not.toContain('SECRET');

  expect(await new Scraper(node.store).scrape('team')).not.toContain('project="default"');

  node.cutOff();
  const hanging = new Scraper({ usage: () => new Promise(() => {}) }, 1);
  for (const down of [await call('/metrics'), await hanging.scrape('default')]) {
    expect(samplesOf(down)).toMatchObject({ turnreel_store_up: 0, process_cpu_seconds_total: expect.any(Number) });
    expect(down).not.toContain('turnreel_sessions');
  }
});

test('refusals are logged once a minute, requests at debug, and neither with what the client wrote', async () => {
  const { clock, node, call } = await setUp();
  for (const wait of [0, 1, 1, MINUTE]) {
    clock.now += wait;
    await call('/v1/turns?session_id=SECRET', '{"turn":"SECRET"}');
  }
  await call('/api/sessions?q=SECRET:x');
  const at = (level) => node.logged.filter((line) => line.level === level);
  expect(at('warn')).toMatchObject([{ route: '/v1/turns', status: 400 }, { unlogged: 2 }]);
  expect(at('debug')).toHaveLength(5);
  expect(JSON.stringify(node.logged)).not.toContain('SECRET');
});

test("an unexpected error reaches only the log, under its route's pattern", async () => {
  const { node, call } = await setUp();
  await call('/api/status');
  node.cutOff();
  const replies = [await call('/v1/turns', '{"session_id":"s"}'), await call('/api/sessions/SECRET')];
  expect(replies.map((reply) => JSON.parse(reply).error.code)).toEqual(['unavailable', 'internal']);
  expect(await call('/api/live')).toBe('');
  expect(node.refusals.of('default')).toMatchObject([{ status: 503, message: JSON.parse(replies[0]).error.message }]);
  expect(node.logged.filter(({ level }) => level === 'error').map(({ msg }) => msg)).toEqual([
    'Failed on POST /v1/turns',
    'Failed on GET /api/sessions/:id',
    'Failed on GET /api/live',
  ]);
});

test("one project's refusals push out no other's", () => {
  const { refusals } = openNode(null);
  refusals.add('quiet', '/v1/turns', 400, 'Broken');
  for (let n = 0; n < 60; n++) refusals.add('loud', `/v1/${n}`, 404, 'No route');
  expect([refusals.of('quiet').length, refusals.of('loud').length]).toEqual([1, 50]);
});

test('a logged error keeps its kind and place, and loses secrets and quoted input', () => {
  const { log, logged } = openNode(null, { env: { OPENAI_API_KEY: 'SECRET-key' } });
  const errors = [
    new Error('No way to postgres://me:SE@CRET/SECRET@db:5432/reel?password=SECRET with SECRET-key'),
    new Error('Failed query: insert into inbox\nparams: SECRET\n    at SECRET:1:1', {
      cause: Object.assign(new SyntaxError('"{"input":"SECRET"... is not valid'), { code: '22P02', detail: 'SECRET' }),
    }),
    'POST https://hooks.example/services/SECRET failed',
  ];
  for (const err of errors) log.error({ err }, 'Failed at https://hooks.example/SECRET');
  expect(JSON.stringify(logged)).not.toContain('SECRET');
  expect(logged[0].err.message).toBe('No way to postgres://db:5432 with [secret]');
  expect(logged[1].err).toMatchObject({ cause: { type: 'SyntaxError', code: '22P02' } });
  expect(logged[1].err.stack[0]).toContain('observers.test.ts');
});
