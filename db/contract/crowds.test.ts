import { expect, test } from 'vitest';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY, HOUR } from '../../lib/units.ts';
import { T0 } from '../../test/events.ts';
import { crowd } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

test('with thousands of sessions, lists, baselines and the overview still agree with the sessions', async () => {
  const store = openStore({ sampleRate: 0 });
  const records = crowd(5200, (i) => ({
    timestamp: T0 - i * 600_000,
    agent: i % 100 === 1 ? null : 'planner',
    outcome: i % 7 === 3 ? 'failure' : 'success',
    user_id: `u${i % 1000}`,
    tags: [i % 10 === 0 ? 'rare' : 'common'],
    model_call: { model: 'gpt-4o', tokens_in: 10, duration_ms: 100 + i },
  }));
  await store.records(...records);
  const first = async (q) => {
    const request = { query: parseQuery(q), sort: { field: 'latency', descending: true }, limit: 2 };
    return (await store.reader.listSessions('default', request)).sessions.map(({ id }) => id);
  };
  expect(await first('tag:common agent:planner outcome:success')).toEqual(['n5199', 'n5198']);
  expect(await first('agent:planner (tag:rare OR user:u195) Task')).toEqual(['n5195', 'n5190']);
  expect(await first('-tag:common latency:<p50 started:>-30d')).toEqual(['n2150', 'n2140']);

  expect(await first('tag:common agent:planner tokens:10 latency:<4.25s')).toEqual(['n4149', 'n4148']);
  expect(await first('tag:common agent:planner -latency:>1s')).toEqual(['n899', 'n898']);

  // The exact P95 is 5,039 ms.
  const [{ slowFromMs, sessions }] = (await store.reader.storage('default')).agents;
  expect([sessions, slowFromMs <= 5039, slowFromMs > 5039 / 1.02]).toEqual([5148, true, true]);

  // `turns:>0` holds for every session, and keeps rollups from answering.
  const figures = async (q) => {
    const query = parseQuery(q);
    const { latencyMs, costUsd, ...stats } = await store.stats(q);
    const { groups } = await store.reader.groups('default', { query, by: parseGrouping('agent'), limit: 5 });
    const rounded = groups.map((group) => ({
      ...group,
      costUsd: group.costUsd.toFixed(9),
      costPerSession: group.costPerSession.toFixed(9),
    }));
    const zones = ['UTC', 'Asia/Kolkata'];
    const histograms = await Promise.all(zones.map((zone) => store.reader.histogram('default', query, zone)));
    return [stats, costUsd.toFixed(9), rounded, histograms, latencyMs.p95];
  };
  store.advance(HOUR / 3);
  for (const q of ['', 'agent:planner', 'started:>-7d', 'started:>=2025-12-20 agent:planner']) {
    const rolled = await figures(q);
    const read = await figures(`${q} turns:>0`);
    expect(Math.abs(rolled.pop() / read.pop() - 1), q).toBeLessThanOrEqual(0.01);
    expect(rolled, q).toEqual(read);
  }

  store.advance(5 * HOUR);
  const { total, from, bucketMs } = await store.reader.overview('default', { rangeMs: 30 * DAY });
  const within = records.filter(({ timestamp }) => timestamp >= Date.parse(from));
  expect([total.sessions, bucketMs]).toEqual([within.length, DAY]);
});
