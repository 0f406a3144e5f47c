import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sumOf } from '../../lib/collections.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { activeBetween } from '../../lib/query/write.ts';
import { DAY, HOUR, isoTime, MINUTE, QUARTER_HOUR, SECOND } from '../../lib/units.ts';
import { seeded } from '../../test/arbitraries.ts';
import { chat, span, T0 } from '../../test/events.ts';
import { crowd } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

const paid = (id, turn, timestamp, cost, fields = {}) => ({
  session_id: id,
  agent: 'planner',
  turn,
  timestamp,
  model_call: { model: turn % 2 ? 'odd' : 'even', cost_usd: cost, tokens_in: cost * 10, tokens_out: 1 },
  response: 'Done',
  ...fields,
});
const week = async (store) => (await store.reader.overview('default', { rangeMs: 7 * DAY })).total;

test('what a session spends today counts today, whenever it began, in every tier, until it is deleted', async () => {
  const store = openStore({ sampleRate: 0 });
  await store.records(...crowd(110, (i) => ({ timestamp: T0 - 20 * DAY, model_call: { duration_ms: 1000 + i } })));
  await store.records(paid('old', 1, T0 - 8 * DAY, 2, { run_id: 'first' }));
  await store.records(paid('old', 2, T0 - MINUTE, 50, { run_id: 'second' }));
  await store.feedback({ session_id: 'n1', value: 1 });
  const check = async () => {
    expect(await week(store)).toMatchObject({
      sessions: 0,
      costUsd: 50,
      tokens: { input: 500, output: 1 },
      costByModel: [{ model: 'even', costUsd: 50 }],
    });
    expect(await store.ids('active:>-7d')).toEqual(['old']);
    expect(await store.ids('active:>-7d active:<-3d')).toEqual([]);
    expect(await store.ids(`active:${isoTime(T0 - 8 * DAY).slice(0, 10)}`)).toEqual(['old']);
    expect(await store.ids('-active:<-11d')).toEqual(['old']);
    expect(await store.stats('active:>-7d')).toMatchObject({ costUsd: 52, spentInRange: { costUsd: 50, tokens: 501 } });
  };
  await check();
  await store.maintainAfter(2 * DAY);
  expect((await store.summary('old')).tier).toBe('dropped');
  await check();
  await store.writer.reindex('default', { query: parseQuery('') });
  await check();
  await store.writer.deleteSession('default', 'old');
  expect(await week(store)).toMatchObject({ costUsd: 0, costByModel: [] });
});

test('an embedding call counts when it was made', async () => {
  const store = openStore();
  const embedding = {
    'gen_ai.operation.name': 'embeddings',
    'gen_ai.request.model': 'text-embedding-3-small',
    'gen_ai.usage.input_tokens': 2_000_000,
  };
  await store.spans(chat({ id: 2 }), span({ id: 3, at: 8 * DAY, ...embedding }));
  store.advance(8 * DAY);
  expect((await week(store)).costByModel).toMatchObject([{ model: 'text-embedding-3-small', costUsd: 0.04 }]);
});

test('a session at work for days is known to the minute lately, and to the quarter of an hour before', async () => {
  const store = openStore();
  await store.records(...Array.from({ length: 600 }, (_, i) => paid('long', i + 1, T0 - (600 - i) * 5 * MINUTE, 1)));
  const spent = async (from, to) => (await store.stats(activeBetween(from, to))).spentInRange.costUsd;
  expect(await spent(T0 - 6 * MINUTE, T0)).toBe(1);
  expect(await spent(T0 - DAY, T0 - DAY + QUARTER_HOUR)).toBe(3);
  expect((await week(store)).costUsd).toBe(600);
});

test('in any zone, each bucket and each range holds the calls made in it, and finds their sessions', async () => {
  const store = openStore();
  const ago = fc.oneof(fc.nat(12), fc.nat(400), fc.nat(4000)).map((n) => n * 10 * MINUTE + 20 * SECOND);
  const zones = fc.constantFrom('UTC', 'Europe/Berlin', 'America/Los_Angeles', 'Asia/Kolkata', 'Pacific/Auckland');
  const sessions = fc.array(fc.uniqueArray(ago, { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 8 });
  let run = 0;
  await fc.assert(
    fc.asyncProperty(sessions, zones, fc.constantFrom(1, 7, 30, undefined), async (agos, timeZone, days) => {
      store.project = `run-${run++}`;
      const calls = agos.flatMap((own, n) => own.map((ms, i) => paid(`s${n}`, i + 1, T0 - ms, 1 + i)));
      // In two parts, so that a session's start and hours change after it was first counted.
      for (const parity of [0, 1]) await store.records(...calls.filter((_, i) => i % 2 === parity));
      const { buckets, from } = await store.reader.overview(store.project, { rangeMs: days && days * DAY, timeZone });
      for (const bucket of buckets) {
        const start = Math.max(Date.parse(bucket.start), from ? Date.parse(from) : 0);
        const end = Date.parse(bucket.end);
        const own = calls.filter(({ timestamp }) => timestamp >= start && timestamp < end);
        const cost = sumOf(own, (call) => call.model_call.cost_usd);
        expect([bucket.costUsd, bucket.tokens.output]).toEqual([cost, own.length]);
        const q = activeBetween(start, end);
        expect(await store.ids(q)).toEqual([...new Set(own.map((call) => call.session_id))]);
        if (own.length > 0) expect((await store.stats(q)).spentInRange.costUsd).toBe(cost);
      }
    }),
    seeded(15),
  );
});

test('a percentile ranks among the sessions active in the range beside it', async () => {
  const store = openStore();
  await store.records(paid('a', 1, T0 - HOUR, 1), paid('b', 1, T0 - HOUR, 2), paid('c', 1, T0 - 9 * DAY, 9));
  expect(await store.ids('active:>-1d cost:>=p99')).toEqual(['b']);
});
