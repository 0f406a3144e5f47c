import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sumOf } from '../../lib/collections.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { fieldTerm } from '../../lib/query/write.ts';
import { percentile } from '../../lib/statistics.ts';
import { DAY, HOUR, MINUTE } from '../../lib/units.ts';
import { seeded } from '../../test/arbitraries.ts';
import { T0 } from '../../test/events.ts';
import { crowd } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';
import { cacheChart, costChart, findingChart, latencyChart, modelLabel, outcomeChart, tokenChart } from './charts.ts';
import { scopesOf } from './scope.ts';

const queryOf = (href) => new URL(href, 'http://localhost').searchParams.get('q') ?? '';
const idsOf = (sessions) => sessions.map(({ id }) => id).sort();
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });

const AGENTS = ['night "shift"', 'OR', null];

const sessions = fc.array(
  fc.record({
    // Quarters of an hour fall on every kind of edge. Some sessions are dated tomorrow or next year.
    ago: fc.oneof(
      { weight: 6, arbitrary: fc.integer({ min: -8, max: 300 }).map((quarters) => quarters * 15 * MINUTE) },
      fc.constantFrom(-DAY, -365 * DAY, 20 * DAY),
    ),
    agent: fc.constantFrom(...AGENTS),
    outcome: fc.constantFrom('success', 'failure', 'abandoned'),
    loops: fc.boolean(),
    call: fc.record({
      model: fc.constantFrom('my model', '(a)', '4', undefined),
      cost_usd: maybe(fc.constantFrom(0.5, 2)),
      tokens_in: maybe(fc.constant(100)),
      tokens_cached: maybe(fc.constantFrom(40, 100)),
      tokens_out: maybe(fc.constant(7)),
      duration_ms: maybe(fc.constantFrom(1, 250, 999, 45_000)),
    }),
  }),
  { minLength: 10, maxLength: 16 },
);

const recordsOf = ({ ago, agent, outcome, loops, call }, n) => [
  { session_id: `s${n}`, turn: 1, timestamp: T0 - ago, agent, outcome, model_call: call, response: 'Done' },
  ...(loops ? [2, 3, 4, 5] : []).map((turn) => ({ session_id: `s${n}`, turn, tool_call: { name: 'a', args: {} } })),
];

/** For each chart, what a session adds to a series; a mark must count and open the sessions that add something. */
const AMOUNTS = [
  [outcomeChart, ({ outcome }, { key }) => Number(outcome === key)],
  [findingChart, ({ findings }, { key }) => Number(findings.includes(key))],
  [
    tokenChart,
    ({ tokens: { input, cached, output } }, { key }) =>
      ({ uncachedTokens: input - cached, cachedTokens: cached, outputTokens: output })[key],
  ],
];

async function expectMarksToOpenTheirSessions(store, scopes, inTotal, inBuckets) {
  const marksOf = (chart) =>
    chart(scopes).series.flatMap((series) =>
      [series.total, ...series.marks].flatMap((mark, n) =>
        mark ? { series, mark, own: [inTotal, ...inBuckets][n] } : [],
      ),
    );
  const expectOpens = async ({ href }, own) => expect(await store.ids(queryOf(href)), href).toEqual(idsOf(own));

  for (const [chart, amount] of AMOUNTS) {
    for (const { series, mark, own } of marksOf(chart)) {
      expect(mark.value).toBe(sumOf(own, (session) => amount(session, series)));
      await expectOpens(
        mark,
        own.filter((session) => amount(session, series) > 0),
      );
    }
  }
  for (const { series, mark, own } of marksOf(costChart)) {
    const callers = own.filter(
      ({ models, modelCallCount }) => modelCallCount > 0 && modelLabel(models[0] ?? '') === series.label,
    );
    expect(mark.value).toBe(sumOf(callers, ({ costUsd }) => costUsd ?? 0));
    expect(mark.atLeast).toBe(callers.some(({ costUsd }) => costUsd === null));
    await expectOpens(mark, callers);
  }
  for (const { series, mark, own } of marksOf(latencyChart)) {
    const timed = own.filter(({ latencyMs }) => latencyMs !== null);
    const bound = percentile(
      timed.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b),
      Number(series.key.slice(1)),
    );
    await expectOpens(
      mark,
      timed.filter(({ latencyMs }) => latencyMs >= bound),
    );
  }
  for (const { mark, own } of marksOf(cacheChart))
    await expectOpens(
      mark,
      own.filter(({ tokens }) => tokens[mark.value > 0 ? 'cached' : 'input'] > 0),
    );
}

test('every mark and legend entry opens exactly the sessions that it counts', async () => {
  const store = openStore();
  const views = fc.record({
    rangeMs: fc.constantFrom(DAY, 7 * DAY, 30 * DAY, undefined),
    agent: fc.constantFrom(undefined, undefined, ...AGENTS),
    timeZone: fc.constantFrom('UTC', 'America/Los_Angeles', 'Asia/Kolkata'),
  });
  let projects = 0;
  await fc.assert(
    fc.asyncProperty(sessions, views, async (sent, view) => {
      store.project = `p${projects++}`;
      await store.records(...sent.flatMap(recordsOf));
      const q = view.agent === undefined ? '' : fieldTerm('agent', view.agent);
      const overview = await store.reader.overview(store.project, { ...view, query: parseQuery(q) });
      const scopes = scopesOf(overview, q, []);
      const ofAgent = (await store.list()).filter(({ agent }) => view.agent === undefined || agent === view.agent);
      const between = (all, from, to) =>
        all.filter(({ startedAt }) => startedAt >= (from ?? '') && (!to || startedAt < to));
      const inTotal = between(ofAgent, overview.from, overview.to);
      const inBuckets = overview.buckets.map(({ start, end }) => between(inTotal, start, end));
      const future = ofAgent.filter(({ startedAt }) => Date.parse(startedAt) >= T0 + HOUR);

      expect(overview.buckets.length).toBeLessThan(43);
      expect(overview.buckets.map((bucket) => bucket.sessions)).toEqual(inBuckets.map(({ length }) => length));
      expect([overview.total.sessions, inBuckets.flat().length]).toEqual([inTotal.length, inTotal.length]);
      expect(await store.ids(queryOf(scopes.total.href()))).toEqual(idsOf(inTotal));
      expect(await store.ids(queryOf(scopes.future.href))).toEqual(idsOf(future));
      expect(scopes.future.sessions).toBe(future.length);
      await expectMarksToOpenTheirSessions(store, scopes, inTotal, inBuckets);
    }),
    seeded(10),
  );
});

test.each([
  ['America/Los_Angeles', '2025-12-20T08:00:00.000Z'],
  ['Asia/Kolkata', '2025-12-19T18:30:00.000Z'],
])("a day in %s runs from that zone's midnight", async (timeZone, midnight) => {
  const store = openStore();
  await store.records(...crowd(3, (n) => ({ timestamp: Date.parse(midnight) + (n - 1) * MINUTE })));
  const { buckets } = await store.reader.overview('default', { rangeMs: 30 * DAY, timeZone });
  expect(buckets.filter(({ sessions }) => sessions > 0)).toMatchObject([
    { end: midnight, sessions: 1 },
    { start: midnight, sessions: 2 },
  ]);
});

test('the cost bars add up to the total and open their own sessions, however many models there are', async () => {
  const store = openStore();
  await store.records(...crowd(250, (n) => ({ model_call: { model: `model ${n}`, cost_usd: 1 } })));
  const { series } = costChart(scopesOf(await store.reader.overview('default', {}), '', []));
  expect(sumOf(series, ({ total }) => total.value)).toBe(250);
  for (const { total } of series) expect(await store.ids(queryOf(total.href))).toHaveLength(total.value);
});
