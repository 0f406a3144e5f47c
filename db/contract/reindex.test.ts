import { expect, onTestFinished, test } from 'vitest';
import { SESSION_KEY_RANKS } from '../../lib/dialects/index.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY } from '../../lib/units.ts';
import { chat, T0, traceId } from '../../test/events.ts';
import { segmentsIn } from '../../test/folders.ts';
import { openStore } from '../../test/store.ts';

const reindex = (store, page) => store.writer.reindex('default', { query: parseQuery(''), ...page });
const call = (id, fields) => ({
  session_id: id,
  turn: 1,
  response: 'Hi',
  model_call: { model: 'house-7b', tokens_in: 1e6 },
  ...fields,
});

test('a new price reaches every tier, and moves no session', async () => {
  const store = openStore({ sampleRate: 0 });
  await store.records(
    ...Array.from({ length: 100 }, (_, i) => call(`n${i}`)),
    call('cold', { task_id: 1 }),
    call('hot', { outcome: 'failure' }),
  );
  await store.maintainAfter(DAY);
  await store.maintainAfter(7 * DAY);
  await store.records(call('held'));
  const { tiers } = await store.status();
  const segments = segmentsIn(store.dataDir);
  expect([tiers, (await store.stats()).costUsd]).toEqual([{ held: 1, hot: 1, cold: 1, dropped: 100 }, null]);

  await store.writer.updateSettings('default', { prices: [{ model: 'house-*', input: 2, output: 0 }] });
  const first = await reindex(store, { limit: 50 });
  expect(first.sessions + (await reindex(store, { cursor: first.nextCursor })).sessions).toBe(103);
  await store.maintainAfter(0);
  expect([(await store.status()).tiers, (await store.stats()).costUsd, segmentsIn(store.dataDir)]).toEqual([
    tiers,
    206,
    segments,
  ]);
  expect((await store.session('cold')).turns).toMatchObject([{ response: 'Hi', modelCall: { costUsd: 2 } }]);
});

test("the user's prices go by date, exactness and context length", async () => {
  const store = openStore();
  const longContext = { aboveTokens: 1e6, input: 10, output: 0 };
  const prices = [
    { model: 'gpt-4o', input: 1, output: 0, from: '2026-01-01', longContext },
    { model: 'gpt-*', input: 7, output: 0 },
  ];
  await store.writer.updateSettings('default', { prices });
  const dated = (id, timestamp, tokens_in) => call(id, { timestamp, model_call: { model: 'gpt-4o', tokens_in } });
  await store.records(dated('a', T0 - DAY, 1e6), dated('b', T0, 1e6), dated('c', T0 + DAY, 2e6));
  expect((await store.list()).map(({ costUsd }) => costUsd)).toEqual([7, 1, 20]);
});

test('a session id that a newer dialect knows gathers old traces', async () => {
  const store = openStore();
  await store.spans(chat({ trace: 1, id: 2, 'future.thread': 't' }), chat({ trace: 2, id: 3, 'future.thread': 't' }));
  expect(await store.ids()).toEqual([traceId(1), traceId(2)]);
  SESSION_KEY_RANKS.set('future.thread', 0);
  onTestFinished(() => SESSION_KEY_RANKS.delete('future.thread'));
  await reindex(store);
  expect(await store.list()).toMatchObject([{ id: 't', modelCallCount: 2 }]);
});
