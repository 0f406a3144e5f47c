import { expect, test } from 'vitest';
import { curvePoints, whyCurvesEnd } from './curves.ts';

const grid = (...tallies) => tallies.map(([passed, counted], n) => ({ taskId: `t${n}`, passed, counted }));
const passHats = (...grids) =>
  curvePoints(grids).map(({ taskIds, chances }) => [taskIds.length, ...chances.map(({ passHatK }) => passHatK)]);

test('a task with one trial counts at k = 1, and the curve goes on without it', () => {
  const tasks = grid([3, 3], [0, 3], [1, 1], [0, 0]);
  expect(passHats(tasks)).toEqual([
    [3, 2 / 3],
    [2, 0.5],
    [2, 0.5],
  ]);
  expect(whyCurvesEnd([tasks])).toBe('Task t2 has only 1 finished trial, so the figures for all tasks end at k = 1.');
});

test('the curve ends where fewer than half of the tasks remain', () => {
  const tasks = grid([9, 9], [1, 1], [1, 1]);
  expect(passHats(tasks)).toEqual([[3, 1]]);
  expect(whyCurvesEnd([tasks])).toMatch(/^2 of the 3 tasks have only 1 finished trial/);
  expect(passHats(grid([2, 2], [1, 1]))).toHaveLength(2);
});

test('two experiments are compared on the same tasks at every k', () => {
  expect(passHats(grid([2, 2], [0, 2]), grid([1, 2], [1, 1]))).toEqual([
    [2, 0.5, 0.75],
    [1, 1, 0],
  ]);
});

test('equal numbers of trials need no explanation', () => {
  expect([grid([1, 2], [2, 2]), []].map((tasks) => whyCurvesEnd([tasks]))).toEqual([undefined, undefined]);
  expect(curvePoints([[]])).toEqual([]);
});
