import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { checkProjectQueries } from '../../lib/query/project-queries.ts';
import { DEFAULT_POLICY } from '../../lib/sampling/policy.ts';
import { DAY, HOUR } from '../../lib/units.ts';
import { seeded } from '../../test/arbitraries.ts';
import { T0 } from '../../test/events.ts';
import { crowd, plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

const set = async (store, changes) => {
  await store.writer.updateSettings(store.project, changes);
  await store.reindexed();
};

test('a complaint fails a session, and taking it back undoes that', async () => {
  const store = openStore();
  await store.records(plain('a'), plain('b', { outcome: 'abandoned' }), plain('c'));
  await store.feedback({ session_id: 'a', id: 'r', value: 'down' });
  expect(await store.ids('is:failed')).toEqual(['a', 'b']);
  const { groups } = await store.reader.groups(store.project, {
    query: parseQuery(''),
    by: parseGrouping('agent'),
    limit: 5,
  });
  expect(groups).toMatchObject([{ sessions: 3, failed: 2, passed: 1, failedRate: 2 / 3, tokensPerSession: 10 }]);
  await store.feedback({ session_id: 'a', id: 'r', comment: '' });
  expect(await store.stats()).toMatchObject({ failed: 1 });
});

test('a session fails exactly if the query would find it, whether it came before the setting or after', async () => {
  const store = openStore();
  const varied = (prefix) =>
    Array.from({ length: 12 }, (_, i) =>
      plain(`${prefix}${i}`, {
        timestamp: T0 - i * 9 * HOUR,
        agent: ['a', 'ab', undefined][i % 3],
        environment: i % 2 ? 'prod' : undefined,
        version: `1.${i % 4}`,
        model_call: { model: i % 5 ? 'gpt-4o' : 'house', tokens_in: 10 * i, tokens_cached: i, duration_ms: 500 * i },
        tool_call: i % 4 ? undefined : { name: 'get', error: i % 8 ? undefined : 'no' },
        metadata: { seats: i, vip: i % 6 === 0, plan: ['pro', 'free'][i % 2] },
        feedback: i % 3 ? { name: 'stars', value: i % 5 } : undefined,
      }),
    );
  await store.records(...varied('old'));
  const term = fc.constantFrom(
    ...[
      'agent:a',
      'agent:a*',
      'agent:*',
      'env:prod',
      'version:1.2',
      'model:gpt*',
      'cost:>0.0001',
      'cost:*',
      'latency:<=2s',
    ],
    ...[
      'tokens:50',
      'uncachedTokens:>=45',
      'failedTool:get',
      'tool:*',
      'meta.seats:>6',
      'meta.vip:true',
      'meta.plan:pro',
    ],
    ...['score.stars:<2', 'score.stars:"1"', 'feedback:negative', 'outcome:running', 'id:old1*', 'lastTool:get'],
    ...['started:2025-12-30', 'started:<=2025-12-29', 'started:>2025-12-31', 'started:<2025-12-31T06:00:00Z'],
  );
  const signed = fc.tuple(fc.constantFrom('', '-'), term).map((parts) => parts.join(''));
  const queries = fc.tuple(signed, fc.constantFrom(' ', ' OR '), signed).map((parts) => parts.join(''));
  for (const [n, failedWhen] of fc.sample(queries, seeded(25)).entries()) {
    await set(store, { failedWhen });
    if (n % 8 === 0) await store.records(...varied(`new${n}-`));
    expect(await store.ids('is:failed'), failedWhen).toEqual(await store.ids(failedWhen));
  }
});

test('a session that falls idle can fail by that alone', async () => {
  const store = openStore();
  await set(store, { failedWhen: 'outcome:incomplete' });
  await store.records({ session_id: 's', turn: 1, tool_call: { name: 'get' }, tool_result: 'x' });
  expect(await store.summary('s')).toMatchObject({ failed: false });
  await store.maintainAfter(HOUR);
  expect(await store.session('s')).toMatchObject({ session: { failed: true }, suspects: [{ turn: 1 }] });
  expect(await store.stats()).toMatchObject({ failed: 1 });
});

test('keepWhen saves sessions that were already held, and its verdict outlasts the setting', async () => {
  const store = openStore({ ...DEFAULT_POLICY, sampleRate: 0 });
  await store.records(...crowd(150, (i) => ({ response: i === 140 ? 'A refund is due' : 'Fine' })));
  await store.writer.updateSettings(store.project, { keepWhen: 'refund OR id:n141' });
  expect(await store.session('n142')).toMatchObject({ verdictAt: new Date(T0 + 7 * DAY).toISOString() });
  await store.maintainAfter(7 * DAY - 1);
  expect(await store.ids('-tier:held')).toEqual([]);
  await store.maintainAfter(1);
  await set(store, { keepWhen: null });
  expect(await store.ids('tier:hot kept:query')).toEqual(['n140', 'n141']);
  expect((await store.status()).tiers.dropped).toBe(148);
  await store.maintainAfter(7 * DAY - 1);
  expect(await store.ids('tier:cold')).toEqual([]);
  await store.maintainAfter(1);
  expect(await store.ids('tier:cold')).toEqual(['n140', 'n141']);
});

test.each([
  ['refund', /no text/],
  ['latency:>p90', /no percentile/],
  ['started:>-7d', /no time ago/],
  ['-is:failed', /cannot use is:/],
  ['tier:cold', /cannot use tier:/],
  ['', /needs a term/],
  ['cost>1', /cannot be read/],
])('failedWhen refuses "%s"', (failedWhen, message) => {
  expect(() => checkProjectQueries({ failedWhen })).toThrow(message);
});

test('Overview takes any query, and splits by a field', async () => {
  const store = openStore();
  const about = (i) => ({
    timestamp: T0 - (i % 4) * DAY,
    version: `v${i % 2}`,
    task_id: i < 4 ? 't' : undefined,
    feedback: { name: 'stars', value: i % 2 },
  });
  await store.records(...crowd(20, about));
  const request = { query: parseQuery('-task:*'), by: parseGrouping('version') };
  const { total, buckets, split } = await store.reader.overview(store.project, request);
  expect(total).toMatchObject({
    sessions: 16,
    failed: 8,
    ratings: { negative: 8 },
    scores: [{ name: 'stars', mean: 0.5 }],
  });
  expect(split.map(({ key, buckets }) => [key, buckets.filter((b) => b.sessions).map((b) => b.failed)])).toEqual([
    ['v0', [4, 4]],
    ['v1', [0, 0]],
  ]);
  expect(split[0].buckets).toHaveLength(buckets.length);
});
