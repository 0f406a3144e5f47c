import { expect, test } from 'vitest';
import { narrowQuery } from '../../lib/query/edit.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { startedBetween } from '../../lib/query/write.ts';
import { DAY, HOUR } from '../../lib/units.ts';
import { T0 } from '../../test/events.ts';
import { openStore } from '../../test/store.ts';

async function storeWith(times: number[]) {
  const store = openStore();
  await store.records(
    ...times.map((timestamp, n) => ({
      session_id: `s${n}`,
      turn: 1,
      timestamp,
      model_call: { model: 'gpt-4o', duration_ms: 100 + ((n * 37) % 100) },
    })),
  );
  return store;
}

const every = (ms: number, count: number, from: number) => Array.from({ length: count }, (_, n) => from + n * ms);

test('old imports and a session dated next year leave the others their detail', async () => {
  const store = await storeWith([T0 - 700 * DAY, T0 - 300 * DAY, ...every(HOUR, 48, T0 - 2 * DAY), T0 + 365 * DAY]);
  const { bucketMs, buckets } = await store.reader.histogram('default', parseQuery(''));
  expect(bucketMs).toBe(HOUR);
  const picture = buckets.map(({ folded, sessions }) => (folded ? '~' : sessions)).join('');
  expect(picture).toBe(`1~1~${'1'.repeat(48)}~1`);
  expect(buckets.slice(1).map(({ start }) => start)).toEqual(buckets.slice(0, -1).map(({ end }) => end));
});

test.each(['America/New_York', 'Asia/Kolkata'])('in %s, a bar is a day, and opens its own sessions', async (zone) => {
  // New York's clocks change in this time.
  const store = await storeWith(every(11 * HOUR, 100, Date.UTC(2025, 9, 10)));
  const clock = new Intl.DateTimeFormat('en-GB', { timeZone: zone, timeStyle: 'short' });
  for (const q of ['', 'latency:>p20 started:>=2025-10-11T12:00:00Z']) {
    const { bucketMs, buckets } = await store.reader.histogram('default', parseQuery(q), zone);
    expect(bucketMs).toBe(DAY);
    for (const { start, end, sessions } of buckets) {
      expect(clock.format(new Date(start))).toBe('00:00');
      const opened = await store.stats(narrowQuery(q, startedBetween(Date.parse(start), Date.parse(end))));
      expect(opened.sessions).toBe(sessions);
    }
  }
});
