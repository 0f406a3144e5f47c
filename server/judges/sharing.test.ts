import { expect, onTestFinished, test } from 'vitest';
import { Judge } from '../../lib/api/settings.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { MINUTE } from '../../lib/units.ts';
import { startMockProvider } from '../../test/mock-provider.ts';
import { openNode } from '../../test/nodes.ts';
import { openStore } from '../../test/store.ts';
import { LEASE_MS } from '../jobs/lease.ts';
import { judgeJob } from './job.ts';
import { listJudges, putJudge, removeJudge } from './judges.ts';
import { startRun } from './runs.ts';
import { judgeSchedule } from './schedule.ts';

const PROJECT = 'team';
const PATIENT = { timeout: 20_000, interval: 20 };
const ALL = { q: '', limit: 100 };
/** Each call costs a dollar. */
const SCORE = { text: '{"reason":"Fine.","score":0.9}', usage: { input: 10, output: 2000 } };
const never = () => new Promise(() => {});
const judgeOf = (changes) =>
  Judge.parse({ name: 'j', rubric: 'Solved?', model: 'openai:dear', maxUsd: 99, ...changes });
const turn = (id) => ({ session_id: id, turn: 1, input: `Help ${id}`, response: 'Done', outcome: 'success' });

async function setUp(sessions, changes = {}) {
  const mock = await startMockProvider({ reply: () => SCORE });
  onTestFinished(mock.close);
  const store = Object.assign(openStore(), { project: PROJECT });
  await store.records(...Array.from({ length: sessions }, (_, n) => turn(`s${n}`)));
  await store.writer.updateSettings(PROJECT, { prices: [{ model: 'dear', input: 0, output: 500 }] });
  const clock = { now: 0 };
  const [a, b] = [1, 2].map(() => openNode(store, { env: mock.env, now: () => clock.now }));
  await putJudge(a, PROJECT, judgeOf(changes));
  return { mock, store, clock, a, b };
}

async function tick(...nodes) {
  await Promise.all(nodes.map((node) => judgeSchedule.run(node, PROJECT)));
  await Promise.all(nodes.map((node) => node.jobs.idle()));
}
const statusOn = async (node) => (await listJudges(node, PROJECT))[0];
const start = async (node, request = ALL) => startRun(node, PROJECT, (await statusOn(node)).judge, request);

/** Answers so many calls, and leaves the others hanging. */
function answerOnly(mock, count) {
  mock.reply = () => (mock.requests.length <= count ? SCORE : never());
}

test('two servers watch within one cap, judge nothing twice, and then only glance at the store', async () => {
  const { mock, store, a, b } = await setUp(6, { watch: 'id:*', maxUsd: 8.5 });
  await tick(a, b);
  await tick(b, a);
  expect(await store.ids('score.j:>0')).toHaveLength(6);
  expect(mock.requests).toHaveLength(6);

  await tick(a, b);
  a.calls.length = 0;
  await tick(a);
  expect(a.calls).toEqual(['getSettings', 'getJob', 'changesSince']);

  await store.records(...['w', 'x', 'y', 'z'].map(turn));
  await tick(b, a);
  await tick(a, b);
  expect(mock.requests).toHaveLength(8);
  for (const node of [a, b])
    expect(await statusOn(node)).toMatchObject({ spentTodayUsd: 8, watchProblem: expect.stringContaining('cap') });
});

test('another server shows a run, refuses a second and cancels it', async () => {
  const { mock, a, b } = await setUp(12);
  answerOnly(mock, 2);
  await start(a);
  await expect.poll(async () => (await statusOn(b)).run, PATIENT).toMatchObject({ state: 'running', scored: 2 });
  await expect.poll(() => mock.requests.length, PATIENT).toBe(6);
  await expect(start(b)).rejects.toThrow('already running');
  await tick(b);
  await judgeJob(b, PROJECT, 'j').cancel();
  await a.jobs.idle();
  expect((await statusOn(b)).run).toMatchObject({ state: 'cancelled', scored: 2, spentUsd: 6 });
  expect(mock.requests).toHaveLength(6);
});

test("a dead server's run is picked up when its lease ends, within the same cap", async () => {
  const { mock, store, a, b } = await setUp(12, { maxUsd: 9.5 });
  answerOnly(mock, 3);
  await start(a);
  await expect.poll(async () => (await statusOn(b)).run.scored, PATIENT).toBe(3);
  await expect.poll(() => mock.requests.length, PATIENT).toBe(7);
  const paid = mock.requests.splice(0).map(({ prompt }) => prompt);
  a.cutOff();
  mock.reply = () => SCORE;
  await tick(b);
  expect(mock.requests).toEqual([]);

  store.advance(LEASE_MS);
  await tick(b);
  expect((await statusOn(b)).run).toMatchObject({ state: 'stopped', unchanged: 3, scored: 2, spentUsd: 9 });
  expect(paid.length + mock.requests.length).toBe(9);
  expect(mock.requests.filter(({ prompt }) => paid.slice(0, 3).includes(prompt))).toEqual([]);
});

test('a server that stops hands its run over at once, unless that run scores sessions again', async () => {
  const { mock, store, a, b } = await setUp(3);
  async function stopDuring(node, request) {
    mock.requests.length = 0;
    mock.reply = never;
    await start(node, request);
    await expect.poll(() => mock.requests.length, PATIENT).toBe(3);
    node.stop();
    await node.jobs.idle();
    mock.reply = () => SCORE;
    await tick(b);
    return (await statusOn(b)).run;
  }
  expect(await stopDuring(a, ALL)).toMatchObject({ state: 'done', scored: 3, spentUsd: 6 });
  expect(await stopDuring(openNode(store, { env: mock.env }), { ...ALL, again: true })).toMatchObject({
    state: 'stopped',
    problem: expect.stringContaining('Run it again'),
  });
  expect(mock.requests).toHaveLength(3);
});

test('a server that has lost its lease makes no further call', async () => {
  const { mock, store, a } = await setUp(12);
  mock.reply = async () => {
    store.advance(LEASE_MS);
    await store.writer.acquireLease(`judge j ${PROJECT}`, 'another', LEASE_MS);
    return SCORE;
  };
  await start(a);
  await a.jobs.idle();
  expect(mock.requests.length).toBeLessThanOrEqual(4);
  const { state, spentUsd } = (await statusOn(a)).run;
  expect(state).toBe('running');
  expect(spentUsd).toBeGreaterThanOrEqual(mock.requests.length);
});

test("a run on demand waits for another server's round of watching, and repeats none of it", async () => {
  const { mock, a, b } = await setUp(12, { watch: 'id:*' });
  const held = [];
  mock.reply = () => new Promise((resolve) => held.push(resolve));
  const watching = tick(a);
  await expect.poll(() => held.length, PATIENT).toBe(4);
  await start(b);
  mock.reply = () => SCORE;
  for (const answer of held) answer(SCORE);
  await watching;
  await expect.poll(async () => (await statusOn(a)).run.state, PATIENT).toBe('done');
  expect((await statusOn(a)).run.scored).toBeGreaterThan(0);
  expect(mock.requests).toHaveLength(12);
});

test('edits of the list on two servers at once all hold', async () => {
  const { a, b } = await setUp(1);
  const names = ['k', 'l', 'm', 'n', 'o', 'p'];
  await Promise.all([
    ...names.map((name, n) => putJudge(n % 2 ? a : b, PROJECT, judgeOf({ name }))),
    removeJudge(b, PROJECT, 'j'),
  ]);
  expect((await listJudges(a, PROJECT)).map(({ judge }) => judge.name).sort()).toEqual(names);
});

test("a deleted session's error is forgotten", async () => {
  const { mock, store, clock, a } = await setUp(2);
  mock.reply = () => ({ status: 400 });
  await start(a);
  await a.jobs.idle();
  await store.writer.deleteSession(PROJECT, 's0');
  clock.now += MINUTE;
  await tick(a);
  expect((await statusOn(a)).errors.map(({ sessionId }) => sessionId)).toEqual(['s1']);
});

test("a redacted session's error is forgotten", async () => {
  const { mock, store, a } = await setUp(2);
  await store.records({ ...turn('s0'), input: 'I am ada@example.com' });
  mock.reply = () => ({ status: 400, message: 'Who is ada at example?' });
  await start(a);
  await a.jobs.idle();
  await store.writer.reindex(PROJECT, { query: parseQuery(''), redact: ['email'] });
  expect((await statusOn(a)).errors.map(({ sessionId }) => sessionId)).toEqual(['s1']);
});

test('a stored watch whose query is no longer valid shows why, and holds up no other judge', async () => {
  const { store, a } = await setUp(2, { watch: 'id:*' });
  const judges = [judgeOf({ name: 'old', watch: 'a or b' }), judgeOf({ watch: 'id:*' })];
  await store.writer.updateSettings(PROJECT, { judges });
  await tick(a);
  expect(await listJudges(a, PROJECT)).toMatchObject([
    { scored: 0, watchProblem: expect.stringContaining('OR') },
    { scored: 2, watchProblem: null },
  ]);
});
