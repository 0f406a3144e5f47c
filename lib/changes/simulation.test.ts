import { expect, test } from 'vitest';
import { Random, times } from '../../ingest/demo/random.ts';
import { differencesOf } from './differences.ts';
import { findShifts } from './find.ts';
import { rankTest } from './rank-test.ts';

/** Sessions with rare and common tools, long-tailed costs and a coarse score. */
function sample(random, sessions, failureRate = 0.08) {
  const count = (kind, key, rate) => ({
    kind,
    key,
    sessions: times(sessions, () => random.chance(rate)).filter(Boolean).length,
  });
  const figure = (kind, key, draw) => ({ kind, key, values: times(sessions, draw) });
  return {
    sessions,
    counts: [count('failed', null, failureRate), ...times(25, (i) => count('tool', `tool${i}`, 0.6 / (i + 1)))],
    figures: [
      figure('cost', null, () => random.logNormal(0.01, 1.5)),
      figure('latency', null, () => random.logNormal(2000, 1)),
      figure('turns', null, () => Math.ceil(random.logNormal(2, 0.7))),
      figure('score', 'stars', () => random.int(1, 5)),
    ],
  };
}

test('of 100 pairs that differ by chance alone, at most 5 report a difference', () => {
  const random = new Random(1);
  const alarms = times(100, () =>
    differencesOf(sample(random, random.int(15, 600)), sample(random, random.int(15, 600))),
  );
  expect(alarms.filter(({ length }) => length > 0).length).toBeLessThanOrEqual(5);
});

test('a rise in failures from 1% to 13% is found in nearly every pair of 200 sessions', () => {
  const random = new Random(2);
  const found = times(100, () => differencesOf(sample(random, 200, 0.01), sample(random, 200, 0.13)));
  expect(found.filter((all) => all.some(({ kind }) => kind === 'failed')).length).toBeGreaterThanOrEqual(90);
});

test.each([1, 20])(
  'of 100 agents whose retrieved lines come and go in bursts of %i, at most 5 show a change',
  (sessions) => {
    const random = new Random(3);
    const lines = [0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.95].map((rate) => ({
      id: `${rate}`,
      kind: 'prompt',
      text: `${rate}`,
      rate,
    }));
    const kinds = new Set(['prompt']);
    const alarms = times(100, () => {
      const setups = new Map();
      const entries = times(random.int(sessions > 1 ? 400 : 50, 1500), (time) => {
        const parts = lines.filter(({ rate }) => random.chance(rate));
        const id = parts.map((part) => part.id).join();
        if (!setups.has(id)) setups.set(id, { kinds, parts: new Set(parts) });
        return { time, sessions, setup: setups.get(id) };
      });
      return findShifts(entries, new Set()).flatMap(({ shifts }) => shifts);
    });
    expect(alarms.filter(({ length }) => length > 0).length).toBeLessThanOrEqual(5);
  },
);

test('the rank test allows for ties, and for continuity', () => {
  // U = 4.5, with a mean of 12.5 and a variance of 22.5: z = 7.5 / 4.743.
  expect(rankTest([1, 2, 3, 4, 5], [3, 4, 5, 6, 7])).toEqual({ pValue: expect.closeTo(0.1138, 3), rose: true });
  expect(rankTest([2, 2, 2], [2, 2]).pValue).toBe(1);
});
