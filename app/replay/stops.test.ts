import { expect, test } from 'vitest';
import { emptyRunsOf, nextProblem, problemStop, stopName, withRuns } from './stops.ts';

const run = (turnCount, fields = {}) => ({ turnCount, error: null, paused: false, startedAt: null, ...fields });
const runs = [run(0, { error: 'no key' }), run(2), run(0), run(0, { paused: true }), run(1), run(0, { error: '401' })];
const turns = ['error', 'tool', 'reply'].map((kind, n) => ({ index: n + 1, kind }));
const stops = withRuns(turns, emptyRunsOf({ runs, session: {} }), ({ index }) => index);

test('runs that failed or paused without a turn stand between the turns', () => {
  expect(stops.map(stopName)).toEqual(['Run 1', 'Turn 1', 'Turn 2', 'Run 4', 'Turn 3', 'Run 6']);
});

test('a problem lies at its turn, else at the last failed run without turns', () => {
  const named = [{ turn: 2 }, { turn: null }, null].map((problem) => problemStop(stops, { problem }));
  expect(named.map((stop) => stop && stopName(stop))).toEqual(['Turn 2', 'Run 6', undefined]);
});

test('the next problem is an error or the stated problem, and wraps round', () => {
  const after = (position) => stopName(nextProblem(stops, position, stops[2]));
  expect([0, 1, 2, 5].map(after)).toEqual(['Turn 1', 'Turn 2', 'Run 6', 'Run 1']);
});
