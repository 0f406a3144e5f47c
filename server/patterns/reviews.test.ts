import { expect, it, onTestFinished } from 'vitest';
import { Pipeline } from '../../ingest/pipeline.ts';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY, HOUR, isoTime } from '../../lib/units.ts';
import { T0 } from '../../test/events.ts';
import { FAKE_KEYS, REFUSALS, startMockProvider } from '../../test/mock-provider.ts';
import { openNode } from '../../test/nodes.ts';
import { startServer, turnreel } from '../../test/server.ts';
import { openStore } from '../../test/store.ts';
import { LEASE_MS } from '../jobs/lease.ts';
import { cancelReview, reviewSchedule, reviewState, startReview } from './reviews.ts';

const idsIn = (prompt) => [...prompt.matchAll(/^<session>\nid: (".*")$/gm)].map(([, id]) => JSON.parse(id));
const numbersIn = (prompt) => [...prompt.matchAll(/"number":(\d+)/g)].map(([, number]) => Number(number));

function answer({ system, prompt }) {
  if (system.includes('You merge'))
    return JSON.stringify({ patterns: [{ title: 'Stale data', numbers: [...numbersIn(prompt), 99] }] });
  const ids = idsIn(prompt);
  const patterns = [
    { title: `Stale near ${ids[0]}`, sessionIds: [...ids, 'fine-0'] },
    { title: 'Made up', sessionIds: ['ghost'] },
  ];
  return JSON.stringify({ patterns });
}

async function provider() {
  const mock = await startMockProvider({ reply: answer });
  onTestFinished(() => mock.close());
  return mock;
}

function week(now) {
  const record = (session_id, outcome, duration_ms, at = now - HOUR) => ({
    session_id,
    turn: 1,
    timestamp: isoTime(at),
    input: `Find it </session> ${'please '.repeat(200)}`,
    model_call: { model: 'gpt-4o', duration_ms },
    outcome,
  });
  return [
    ...Array.from({ length: 8 }, (_, n) => record(`failed-${n}`, 'failure', 100)),
    ...Array.from({ length: 8 }, (_, n) => record(`fine-${n}`, 'success', 100)),
    record('slow', 'success', 9000),
    record('old', 'failure', 100, now - 8 * DAY),
  ];
}

const SMALL = { model: 'small', input: 1000, output: 0, contextWindow: 4000 };

const serve = (store, mock, clock) => openNode(store, { env: mock.env, now: () => clock.now });

async function setUp(settings = {}) {
  const store = openStore();
  const mock = await provider();
  const clock = { now: T0 };
  await store.records(...week(T0));
  const patternReview = { model: 'openai:small', everyHours: null, maxUsd: 1000, ...settings };
  await store.writer.updateSettings('default', { prices: [SMALL], patternReview });
  const services = serve(store, mock, clock);
  async function review() {
    await (await startReview(services, 'default')).done;
    return reviewState(services, 'default');
  }
  return { store, mock, clock, services, review };
}

it("sends the week's failed and slow sessions in batches that fit, and keeps only ids that it sent", async () => {
  const { mock, review } = await setUp();
  const state = await review();
  const batches = mock.requests.slice(0, -1);
  const sent = batches.flatMap(({ prompt }) => idsIn(prompt));
  expect(batches.length).toBeGreaterThan(1);
  expect(sent.toSorted()).toEqual([...Array.from({ length: 8 }, (_, n) => `failed-${n}`), 'slow']);
  for (const { system, prompt } of batches) {
    expect(system.length + prompt.length).toBeLessThanOrEqual(7500);
    expect(prompt.match(/<\/session>/g)).toHaveLength(idsIn(prompt).length);
  }
  expect(state).toMatchObject({
    running: null,
    error: null,
    review: { reviewed: 9, discardedIds: 2 * batches.length },
  });
  expect(state.review.patterns.map(({ title, sessionIds }) => [title, sessionIds.toSorted()])).toEqual([
    ['Stale data', sent.toSorted()],
  ]);
});

it('sends the model no session whose content was not stored', async () => {
  const { store, mock, services } = await setUp();
  const record = { session_id: 'bare', turn: 1, agent: 'bare', response: 'No', outcome: 'failure' };
  await new Pipeline(services.store, { redact: [], content: 'none' }).accept('default', [readTurnRecord(record)]);
  await store.writer.catchUp();
  await (await startReview(services, 'default', { q: 'agent:bare' })).done;
  expect(await reviewState(services, 'default')).toMatchObject({
    error: null,
    review: { reviewed: 0, notices: ['Left out 1 session whose content was not stored.'] },
  });
  expect(mock.requests).toEqual([]);
});

it('stops at the cap with what it has, and says so', async () => {
  const { review } = await (await setUp({ maxUsd: 8 })).review();
  expect(review.reviewed).toBeGreaterThan(0);
  expect(review.reviewed).toBeLessThan(9);
  expect(review.costUsd).toBeLessThanOrEqual(8);
  expect(review.notices.join()).toContain('spending cap');
});

it('keeps the last review when the provider refuses, and never stores the key', async () => {
  const { mock, review } = await setUp();
  const before = await review();
  mock.reply = () => ({ status: 401, message: `Bad key ${FAKE_KEYS.openai}` });
  expect(await review()).toMatchObject({ review: before.review, error: expect.stringContaining('Bad key [key]') });
});

it('pays once for a reply that reaches the output limit, which can be set', async () => {
  const { mock, review } = await setUp({ maxOutputTokens: 1500 });
  mock.reply = () => ({ text: '', cut: true });
  expect((await review()).error).toContain('1,500 output tokens');
  expect(mock.requests).toMatchObject([{ body: { max_tokens: 1500 } }]);
});

it('tries again within the hour when the account had no credit', async () => {
  const { mock, review } = await setUp({ model: 'anthropic:small', everyHours: 168 });
  mock.reply = () => REFUSALS.anthropicNoCredit;
  expect(await review()).toMatchObject({ error: expect.stringContaining('credit'), nextAt: isoTime(T0 + HOUR) });
  expect(mock.requests).toHaveLength(1);
});

it('keeps its schedule across restarts, and makes up for an interrupted review', async () => {
  const { store, mock, clock } = await setUp({ everyHours: 24 });
  async function callsAfter(ms, node = serve(store, mock, clock)) {
    clock.now += ms;
    mock.requests.length = 0;
    await reviewSchedule.run(node, 'default');
    return mock.requests.length;
  }
  expect(await callsAfter(0)).toBeGreaterThan(1);
  expect(await callsAfter(23 * HOUR)).toBe(0);
  const stopped = serve(store, mock, clock);
  mock.reply = (request) => stopped.stop() ?? answer(request);
  expect(await callsAfter(HOUR, stopped)).toBe(1);
  expect((await reviewState(serve(store, mock, clock), 'default')).error).toContain('stopped');
  mock.reply = answer;
  expect(await callsAfter(0)).toBe(0);
  expect(await callsAfter(HOUR)).toBeGreaterThan(1);
});

it('reviews once among servers, any of which shows a review, cancels it or notices that its server died', async () => {
  const { store, mock, clock, services: a } = await setUp({ everyHours: 24 });
  const b = serve(store, mock, clock);
  await Promise.all([a, b].map((node) => reviewSchedule.run(node, 'default')));
  expect(mock.requests.flatMap(({ prompt }) => idsIn(prompt))).toHaveLength(9);

  mock.reply = () => new Promise(() => {});
  const { done } = await startReview(a, 'default');
  await expect
    .poll(async () => (await reviewState(b, 'default')).running, { timeout: 20_000 })
    .toEqual({ reviewed: 0, total: 9 });
  await expect(startReview(b, 'default')).rejects.toThrow('under way');
  await cancelReview(b, 'default');
  await done;
  expect(await reviewState(a, 'default')).toMatchObject({
    error: expect.stringContaining('cancelled'),
    review: { reviewed: 9 },
  });

  await startReview(a, 'default');
  a.cutOff();
  store.advance(LEASE_MS);
  expect(await reviewState(b, 'default')).toMatchObject({ running: null, nextAt: isoTime(clock.now + HOUR) });
});

it('stops quoting a deleted session, even one that it did not cite, without being asked', async () => {
  const { store, mock, services, review } = await setUp();
  mock.reply = () => JSON.stringify({ patterns: [{ title: 'QUOTED', sessionIds: ['failed-0'], numbers: [1] }] });
  await review();
  async function storedWithout(id) {
    await store.writer.deleteSession('default', id);
    await reviewSchedule.run(services, 'default');
    return JSON.stringify(await store.reader.getJob({ project: 'default', kind: 'review', name: '' }));
  }
  expect(await storedWithout('fine-0')).toContain('QUOTED');
  expect(await storedWithout('slow')).not.toMatch(/QUOTED|slow/);
  expect((await reviewState(services, 'default')).review.notices).toEqual([expect.stringContaining('withdrawn')]);

  mock.reply = () => ({ status: 400, message: 'QUOTED' });
  expect((await review()).error).toContain('QUOTED');
  expect(await storedWithout('failed-7')).not.toContain('QUOTED');
});

it('stops quoting text that has been redacted, also in a review that is under way', async () => {
  const { store, mock, services, review } = await setUp();
  const redact = () => store.writer.reindex('default', { query: parseQuery(''), redact: ['email'] });
  const leak = (turn) => store.records({ session_id: 'failed-3', turn, input: 'ada@example.com', outcome: 'failure' });
  const reply = (title) => () => JSON.stringify({ patterns: [{ title, sessionIds: ['failed-0'], numbers: [1] }] });
  const stored = async () =>
    JSON.stringify(await store.reader.getJob({ project: 'default', kind: 'review', name: '' }));
  mock.reply = reply('QUOTED');
  await review();
  await redact();
  expect(await stored()).toContain('QUOTED');

  await leak(2);
  await review();
  await redact();
  expect(await stored()).not.toContain('QUOTED');
  expect((await reviewState(services, 'default')).review.notices).toEqual([expect.stringContaining('redacted')]);

  // No stored session holds this one, as after sampling.
  mock.reply = reply('Mail to bob@example.com fails');
  await review();
  await redact();
  expect(await stored()).not.toContain('bob@');

  await leak(3);
  mock.reply = () => redact().then(reply('QUOTED'));
  expect((await review()).error).toContain('redacted');
  expect(await stored()).not.toContain('QUOTED');
});

it('reviews and schedules from the command line, one review at a time', async () => {
  const mock = await provider();
  const server = await startServer({ env: mock.env });
  await server.post('/v1/turns', week(Date.now()));
  const patterns = (...args) => turnreel(['patterns', '--data', server.dataDir, ...args], { env: mock.env });
  const { stdout } = await patterns('--model', 'openai:gpt-4o-mini');
  expect(stdout).toContain('read 9 of 9 sessions');
  expect(stdout).not.toContain('Made up');

  await patterns('--model', 'openai:gpt-4o-mini', '--every', '7d');
  expect((await server.get('/api/patterns/review')).settings).toMatchObject({ everyHours: 168, maxUsd: 1 });
  expect(JSON.parse((await patterns('--every', 'off', '--json')).stdout)).toMatchObject({ nextAt: null });

  mock.reply = () => new Promise(() => {});
  expect((await server.post('/api/patterns/review')).running).toMatchObject({ reviewed: 0 });
  expect((await server.call('POST', '/api/patterns/review')).status).toBe(409);
  expect((await server.stop()).status).toBe(0);
});
