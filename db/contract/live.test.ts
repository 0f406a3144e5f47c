import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY, MINUTE } from '../../lib/units.ts';
import { agentSpans, deliveries, seeded } from '../../test/arbitraries.ts';
import { longConversation, noise, traceId } from '../../test/events.ts';
import { holdsText, segmentsIn } from '../../test/folders.ts';
import { plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

const arrivalsOf = (spans) => spans.map((event) => ({ address: { kind: 'trace', id: event.traceId }, event }));
const turnByTurn = (spans) =>
  Array.from({ length: Math.ceil(spans.length / 2) }, (_, i) => spans.slice(2 * i, 2 * i + 2));
const ask = async (store, statement) => (await (await store.opened).context.db.run(sql.raw(statement)))[0][0];

/** All that can be read of a project, from its events and from the rows that are built from them. */
async function everything(store) {
  const { project, reader } = store;
  const all = parseQuery('');
  const sessions = [];
  for (const id of await store.ids()) sessions.push([await store.session(id), await store.exported(id)]);
  const found = [];
  for (const q of [
    'Question',
    'Answer search',
    '"Question 2" read',
    'broke',
    'tool:read',
    'failedTool:search',
    `trace:${traceId(1)}`,
  ])
    found.push(await store.ids(q));
  const { toolCalls } = await reader.listToolCalls(project, { query: all, limit: 500 });
  return { sessions, found, toolCalls, tokens: (await reader.overview(project, {})).total.tokens };
}

test('any split, resend, eviction and packing of one log gives the result of all at once', async () => {
  const store = openStore({ sampleRate: 1 });
  const { building } = await store.opened;
  const between = {
    wait: () => {},
    build: () => store.writer.catchUp(),
    read: () => store.writer.catchUp().then(() => everything(store)),
    evict: () => store.writer.catchUp().then(() => building.cache.clear()),
    pack: () => store.writer.maintain(),
  };
  let projects = 0;
  const received = async (batches, steps) => {
    store.project = `p${projects++}`;
    for (const [i, batch] of batches.entries()) {
      await store.append(arrivalsOf(batch));
      await between[steps[i % steps.length]]();
    }
    await store.writer.catchUp();
    return everything(store);
  };
  const steps = fc.array(fc.constantFrom('build', ...Object.keys(between)), { minLength: 1, maxLength: 6 });
  const spans = fc.oneof(agentSpans(), agentSpans({ sessionIds: ['a'] }), fc.constant(longConversation(8).spans));
  const cases = spans.chain((all) =>
    fc.tuple(fc.constant(all), fc.oneof(deliveries(all), fc.constant(turnByTurn(all))), steps),
  );
  await fc.assert(
    fc.asyncProperty(cases, async ([all, batches, steps]) => {
      expect(await received(batches, steps)).toEqual(await received([all], ['wait']));
    }),
    seeded(30),
  );
  expect(store.errors).toEqual([]);
});

test('a history that every request repeats is stored once, even before it is built', async () => {
  const store = openStore();
  const { spans, distinctLength } = longConversation(60);
  for (const turn of turnByTurn(spans.slice(0, -1))) await store.append(arrivalsOf(turn));
  expect((await store.reader.usage()).waiting).toBeLessThan(distinctLength * 3);
  await store.writer.catchUp();
  expect(await ask(store, 'select count(*) from histories')).toBeGreaterThan(55);
  await store.spans(spans.at(-1));
  expect([await ask(store, 'select count(*) from histories'), (await store.summary(traceId(1))).turnCount]).toEqual([
    0, 60,
  ]);
});

test('a chunk that copies from earlier ones is built after a restart', async () => {
  const first = openStore();
  const turns = turnByTurn(longConversation(6).spans);
  for (const turn of turns.slice(0, 4)) await first.spans(...turn);
  for (const turn of turns.slice(4)) await first.append(arrivalsOf(turn));
  await first.close();
  const second = openStore({}, first.dataDir);
  await second.writer.catchUp();
  const { messages } = await second.reader.getContext('default', traceId(1), 6, true);
  expect([messages.length, second.errors]).toEqual([12, []]);
});

test('a session that is deleted while it runs leaves no text behind, and its sender goes on in full', async () => {
  const store = openStore();
  const turns = turnByTurn(longConversation(6).spans);
  for (const turn of turns.slice(0, 4)) await store.spans(...turn);
  await store.writer.deleteSession('default', traceId(1));
  await store.writer.maintain();
  expect([await ask(store, 'select count(*) from histories'), holdsText(store.dataDir, noise(2, 1000))]).toEqual([
    0,
    false,
  ]);
  await store.spans(...turns[4]);
  expect((await store.reader.getContext('default', traceId(1), 1, true)).messages).toHaveLength(10);
});

test('words of different turns are found together, and a replaced text is not found', async () => {
  const store = openStore();
  for (const [turn, response] of ['alpha', 'beta', 'gamma'].entries())
    await store.records({ session_id: 's', id: `t${turn}`, turn, response });
  const found = async (...queries) => Promise.all(queries.map(async (q) => (await store.ids(q)).length));
  expect(await found('alpha gamma', 'alpha -gamma', 'alp* bet*', '"alpha beta"')).toEqual([1, 0, 1, 0]);
  await store.records({ session_id: 's', id: 't1', turn: 1, response: 'delta' });
  expect(await found('beta', 'alpha delta gamma')).toEqual([0, 1]);
  await store.maintainAfter(MINUTE);
  expect([await found('beta', 'alpha delta gamma'), await ask(store, 'select count(*) from parts')]).toEqual([
    [0, 1],
    0,
  ]);
});

test('a rating of a cold session rewrites no segment, and restarts no wait', async () => {
  const store = openStore({ sampleRate: 1, retention: 200 * DAY });
  await store.records(plain('s'));
  await store.maintainAfter(150 * DAY);
  const segments = segmentsIn(store.dataDir);
  await store.feedback({ session_id: 's', value: 'down', turn: 1 });
  await store.maintainAfter(DAY);
  const rated = await store.exported('s');
  expect(await store.session('s')).toMatchObject({
    session: { tier: 'cold' },
    feedback: [{ negative: true, turn: 1 }],
  });
  expect([segmentsIn(store.dataDir), await store.ids('feedback:negative')]).toEqual([segments, ['s']]);

  const other = openStore({ sampleRate: 1 });
  await other.records(plain('s'));
  await other.feedback({ session_id: 's', value: 'down', turn: 1 });
  expect(await other.exported('s')).toBe(rated);
  expect(await store.maintainAfter(50 * DAY)).toMatchObject({ deleted: 1 });
});

test('an event that is acknowledged and not yet built saves its session from retention', async () => {
  const store = openStore({ sampleRate: 1, retention: 200 * DAY });
  await store.records(plain('s'), plain('other'));
  await store.maintainAfter(150 * DAY);
  await store.append([readTurnRecord(plain('s', { turn: 2 }))]);
  store.advance(60 * DAY);
  await store.writer.maintainSome();
  await store.writer.catchUp();
  expect(await store.list()).toMatchObject([{ id: 's', turnCount: 2 }]);
});

test('a read waits for a session that is acknowledged and not yet built', async () => {
  const store = openStore();
  await store.append([readTurnRecord(plain('s'))]);
  const [{ turnCount }] = await Promise.all([store.summary('s'), store.status().then(() => store.writer.catchUp())]);
  expect(turnCount).toBe(1);
});

test("a project hears only of its own sessions' changes", async () => {
  const store = openStore();
  await store.records(plain('ours'));
  const { revision } = await store.status();
  store.project = 'other';
  await store.records(plain('theirs'));
  await store.writer.deleteSession('other', 'theirs');
  expect(await store.reader.changesSince('default', revision)).toMatchObject({ sessionIds: [] });
});

test("after a change of price, a session's summary follows its turns", async () => {
  const store = openStore();
  await store.records(plain('s'), plain('other', { model_call: { model: 'gpt-4.1', tokens_in: 10 } }));
  const before = await store.summary('other');
  await store.writer.updateSettings('default', { prices: [{ model: 'gpt-4o*', input: 1e5, output: 0 }] });
  await store.reindexed();
  expect([(await store.summary('s')).costUsd, await store.summary('other')]).toEqual([1, before]);
});
