import { describe, expect, test } from 'vitest';
import { imported, ndjson } from '../../test/import.ts';
import { openStore } from '../../test/store.ts';
import { contentId } from '../batch.ts';
import { Withholder } from '../withhold.ts';

const messages = (...texts) => texts.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content }));
const chat = (...texts) => ({ conversation_id: 1, messages: messages(...texts) });
const said = async (store, id) => (await store.session(id)).turns.flatMap(({ input, response }) => [input, response]);
const experimentsOf = ({ summaries }) => summaries.map(({ experiment }) => experiment).sort();

describe('conversations with the same id', () => {
  test('are kept apart, and each finds its session again as it grows', async () => {
    const { store } = await imported(chat('Oslo?', 'Wet.'));
    const { report } = await imported(chat('Oslo?', 'Dry.'), { store });
    const [, id] = /"1" is "(1-[0-9a-f]{8})"/.exec(report.notices.join());
    expect(report).toMatchObject({ sessions: 1, query: `id:${id}` });
    await imported(chat('Oslo?', 'Dry.', 'Rome?', 'Hot.'), { store });
    await imported(chat('Oslo?', 'Wet.', 'Lima?'), { store });
    await imported(chat('Oslo?', 'Wet.', 'Lima?', 'Grey.'), { store });
    expect(await store.ids()).toEqual(['1', id]);
    expect(await said(store, '1')).toEqual(['Oslo?', 'Wet.', 'Lima?', 'Grey.']);
    expect(await said(store, id)).toEqual(['Oslo?', 'Dry.', 'Rome?', 'Hot.']);
  });

  test('within one file are kept apart too, and importing it again adds none', async () => {
    const file = ndjson(chat('Hi', 'A'), chat('Hi', 'B'), chat('Hi', 'B', 'x', 'C'), chat('Hi', 'B', 'x', 'D'));
    const { store, report } = await imported(file);
    expect(report.sessions).toBe(3);
    expect((await imported(file, { store })).summaries).toHaveLength(3);
  });

  test('differ by their images', async () => {
    const showing = (url) => chat([{ type: 'image_url', image_url: { url } }], 'A cat.');
    expect((await imported(ndjson(showing('a.png'), showing('b.png')))).summaries).toHaveLength(2);
  });

  test('an earlier version takes nothing away', async () => {
    const { store } = await imported(chat('Oslo?', 'Wet.', 'Lima?', 'Grey.'));
    const { report } = await imported(chat('Oslo?', 'Wet.', 'Lima?'), { store });
    expect(report).toMatchObject({ sessions: 1, notices: [expect.stringContaining('imported before')] });
    expect(await said(store, '1')).toEqual(['Oslo?', 'Wet.', 'Lima?', 'Grey.']);
  });

  test("never join an agent's live session, but do join feedback that waits", async () => {
    const store = openStore();
    await store.records({ session_id: '1', turn: 1, input: 'Live' });
    await store.feedback({ session_id: '2', value: 'down' });
    await imported(ndjson(chat('Hi', 'A'), { ...chat('Hi', 'B'), conversation_id: 2 }), { store });
    expect(await store.ids()).toEqual(['1', expect.stringMatching(/^1-/), '2']);
  });

  test('are recognised where content is not stored', async () => {
    const store = openStore();
    const { append } = store;
    store.append = (arrivals, how) =>
      append(
        arrivals.map((arrival) => ({ ...arrival, event: new Withholder().event(arrival.event) })),
        how,
      );
    await imported(chat('Hi', 'A'), { store });
    expect((await imported(chat('Hi', 'A', 'More', 'B'), { store })).summaries).toMatchObject([{ turnCount: 2 }]);
  });

  test('are a trial of each experiment that they are imported into', async () => {
    const { store } = await imported(chat('Hi', 'A'), { experiment: 'a' });
    await imported(chat('Hi', 'A'), { store, experiment: 'b' });
    await imported(chat('Hi', 'A'), { store, experiment: 'b' });
    expect(experimentsOf(await imported(chat('Hi', 'A'), { store }))).toEqual(['a', 'b']);
  });
});

const tauRun = (task_id, reply = 'Done') => ({ task_id, trial: 0, reward: 1, info: {}, traj: messages('Hi', reply) });
const tau = [tauRun(0), tauRun(1)];
const tau2 = { simulations: ['x', 'y'].map((id) => ({ id, task_id: id, messages: messages('Hi', 'Done') })) };

describe.each([
  ['tau-bench', tau],
  ['tau2-bench', tau2],
])('%s results', (name, file) => {
  test('get a default experiment, which naming renames for good', async () => {
    const { store, report } = await imported(file);
    expect(report.experiment).toMatch(new RegExp(`^${name}-`));
    expect((await imported(file)).report.experiment).toBe(report.experiment);
    expect(experimentsOf(await imported(file, { store }))).toEqual([report.experiment, report.experiment]);
    const asDefault = await store.exported((await store.ids())[0]);

    const renamed = await imported(file, { store, experiment: 'a' });
    expect(renamed.report).toMatchObject({
      query: expect.any(String),
      notices: [expect.stringContaining('now named "a"')],
    });
    await imported(asDefault, { store });
    expect(experimentsOf(await imported(file, { store }))).toEqual(['a', 'a']);
  });

  test('that were named are noticed when they come with no name', async () => {
    const { store } = await imported(file, { experiment: 'a' });
    expect(experimentsOf(await imported(file, { store }))).toEqual(['a', 'a']);
  });
});

test('two results files get two default experiments', async () => {
  const { store } = await imported(tau);
  expect(new Set(experimentsOf(await imported([tauRun(0, 'Other')], { store }))).size).toBe(2);
});

test('runs with no id get a copy in a second named experiment, and the reply says so', async () => {
  const { store } = await imported(tau, { experiment: 'a' });
  const again = await imported(tau, { store, experiment: 'b' });
  expect([experimentsOf(again), again.report.notices]).toEqual([
    ['a', 'a', 'b', 'b'],
    [expect.stringContaining('copy')],
  ]);
});

const attributes = [{ key: 'gen_ai.operation.name', value: { stringValue: 'chat' } }];
const spanOf = (digit, more) => ({ traceId: digit.repeat(32), spanId: '1'.repeat(16), name: 'work', ...more });
const otlp = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

test.each([
  ['tau2-bench results', tau2],
  ['turn records', { session_id: 's', turn: 1 }],
  ['spans', otlp(spanOf('1', { attributes }))],
])('%s stay in the experiment that was named first, and the reply says why', async (_, file) => {
  const { store, summaries } = await imported(file, { experiment: 'a' });
  const again = await imported(file, { store, experiment: 'another' });
  expect(again.summaries).toEqual(summaries);
  expect(again.report.rejected).toEqual([
    { line: 1, message: expect.stringMatching(/did not move to "another".*"a"/) },
  ]);
});

test.each([
  [null, undefined, /^tau-bench-/],
  [null, 'b', /^b$/],
  ['a', 'a', /^a$/],
  ['a', undefined, /^a$/],
])(
  'a run stored under %s with no default experiment, imported under %s, is not doubled',
  async (was, experiment, name) => {
    const store = openStore();
    const id = contentId('run', [tau[0], was]);
    await store.records({ session_id: id, id: 'turn-1', turn: 1 }, { session_id: id, experiment: was });
    const { summaries } = await imported([tau[0]], { store, experiment });
    expect(summaries).toMatchObject([{ id, turnCount: 1, experiment: expect.stringMatching(name) }]);
  },
);

describe('the receipt', () => {
  test('counts only listed sessions, and says why others are not', async () => {
    const { store, report } = await imported(otlp(spanOf('1', { attributes }), spanOf('2')));
    expect(report).toMatchObject({ sessions: 1, notices: [expect.stringMatching(/^1 trace made no session/)] });
    expect((await imported({ session_id: 'later', value: 1 }, { store })).report).toMatchObject({
      sessions: 0,
      query: null,
      notices: [expect.stringMatching(/^Feedback waits for 1 session/)],
    });
  });

  test.each([2, 20, 400])('has a query that finds just the %i sessions of the file', async (count) => {
    const file = (name) => Array.from({ length: count }, (_, i) => ({ session_id: `${name} "${i}"`, turn: 1 }));
    const { store } = await imported(file('old'));
    if (count > 20) store.advance(1);
    const { report } = await imported(file('new'), { store });
    expect(await store.ids(report.query)).toEqual(
      file('new')
        .map(({ session_id: id }) => id)
        .sort(),
    );
  });
});
