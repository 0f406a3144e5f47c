import { expect, test } from 'vitest';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY } from '../../lib/units.ts';
import { T0 } from '../../test/events.ts';
import { openStore } from '../../test/store.ts';

async function sampleStore() {
  const store = openStore();
  const call = (model, cost_usd, duration_ms) => ({ model, cost_usd, duration_ms, tokens_in: duration_ms });
  await store.records(
    {
      session_id: 'a',
      turn: 1,
      timestamp: T0 - 10 * DAY,
      agent: 'my agent',
      model_call: call('gpt-4o', 0.5, 9000),
      reasoning: 'The caché is stale',
      tags: ['beta'],
      metadata: { plan: 'pro', seats: 12 },
    },
    {
      session_id: 'b',
      turn: 1,
      timestamp: T0 - DAY,
      agent: 'other',
      model_call: call('gpt-4o-mini', 0.01, 3000),
      tool_call: { name: 'get' },
      tool_result: '{"error":"\\u660e\\u65e5\\u306e\\u6771\\u4eac"}',
      outcome: 'failure',
    },
    {
      session_id: 'c',
      turn: 1,
      timestamp: T0,
      user_id: 'u-7',
      model_call: call('house', null, 100),
      response: 'Stale bread',
      feedback: { name: 'helpful', value: 0.25 },
    },
    { session_id: 'd', turn: 1, response: 'Untimed', feedback: { value: 'down', comment: 'Wrong city' } },
  );
  return store;
}

test('queries find what they name', async () => {
  const store = await sampleStore();
  const expected = {
    'outcome:failure': 'b',
    'cost:>0.05': 'a',
    '-cost:>0.05': 'bcd',
    'NOT cost:*': 'cd',
    'latency:>=3s tokens:<5000': 'b',
    'latency:>p50': 'a',
    'started:>-7d latency:>p50': 'b',
    'started:2025-12-31': 'b',
    'agent:"my agent" OR user:u-7': 'ac',
    'model:gpt-4o': 'a',
    'tool:get failedTool:get lastTool:get': 'b',
    'tag:beta meta.plan:pro meta.seats:>10': 'a',
    'score.helpful:<0.5 feedback:*': 'c',
    'model:gpt-4*': 'ab',
    'agent:my* OR id:c*': 'ac',
    'model:"gpt-4*"': '',
    '(started:>-7d latency:>p50) id:*': 'b',
    'latency:>p50 (started:>-7d started:*)': '',
    'feedback:negative': 'd',
    'tier:held -(id:a OR id:b)': 'cd',
    stale: 'ac',
    '"cache is"': 'a',
    'stal*': 'ac',
    東京: 'b',
    京東: '',
    city: 'd',
    '"x\' OR 1=1 --" OR "\\" NEAR("': '',
  };
  for (const [q, ids] of Object.entries(expected)) expect((await store.ids(q)).join(''), q).toBe(ids);
});

test('search ignores accents and width in any alphabet, and reads escapes inside text', async () => {
  const store = openStore();
  const response = 'Łódź Αθήνα Москва ＡＢＣ कातिब Result: {"t":"one\\nzebra \\u5927\\u962a"}';
  await store.records({
    session_id: 's',
    turn: 1,
    response,
    metadata: { 'my key': 'v' },
    feedback: { name: 'fine', value: true },
  });
  for (const q of [
    'lodz αθηνα',
    'моск*',
    'abc',
    'zebra 大阪',
    'कातिब',
    'meta."my key":v',
    'score.fine:true',
    'started:<=2026-01-01',
  ]) {
    expect(await store.ids(q), q).toEqual(['s']);
  }
  expect(await store.ids('किताब')).toEqual([]);
});

test('pages cover every session once, with unknown values last in both directions', async () => {
  const store = await sampleStore();
  const order = async (sort) => (await store.list('', sort, 1)).map(({ id }) => id).join('');
  expect([await order('cost'), await order('-cost'), await order('-latency'), await order('turns')]).toEqual([
    'bacd',
    'abdc',
    'abcd',
    'abcd',
  ]);
});

test('stats and the histogram count the same sessions', async () => {
  const store = await sampleStore();
  expect(await store.stats()).toMatchObject({
    sessions: 4,
    outcomes: { failure: 1 },
    costUsd: 0.51,
    costPartial: true,
    latencyMs: { p50: 3000, p99: 9000 },
  });
  const { buckets, bucketMs } = await store.reader.histogram('default', parseQuery(''));
  expect(buckets.filter(({ sessions }) => sessions).map(({ sessions }) => sessions)).toEqual([1, 1, 2]);
  expect((buckets.length - 1) * bucketMs).toBe(10 * DAY);
  expect(await store.stats('id:none')).toMatchObject({ sessions: 0, costUsd: null, latencyMs: { p50: null } });
});

test('a text search says so once it cannot see every session', async () => {
  const store = await sampleStore();
  expect((await store.stats('stale')).notice).toBeUndefined();
  await store.maintainAfter(7 * DAY);
  expect((await store.stats('stale')).notice).toMatch(/only the titles/);
});
