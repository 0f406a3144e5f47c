import { expect, test } from 'vitest';
import { axisTicks, drawnValues, laneOf } from './layout.ts';

test.each([
  [0, false, [0, 1]],
  [1, false, [0, 0.25, 0.5, 0.75, 1]],
  [1, true, [0, 1]],
  [9, true, [0, 5, 10]],
  [0.3, false, [0, 0.1, 0.2, 0.3]],
  [241, true, [0, 100, 200, 300]],
])('the axis for %d (whole: %s) is round and reaches it', (highest, whole, ticks) => {
  expect(axisTicks(highest, whole)).toEqual(ticks);
});

test('a sliver of a bar is drawn thick enough to click, and a dot stays at its value', () => {
  const series = [799.99, null, 0.01].map((value) => ({ marks: [value && { value }] }));
  expect(drawnValues({ kind: 'bars', columns: [{}], series })).toEqual([[799.99, null, 10]]);
  expect(drawnValues({ kind: 'lines', columns: [{}], series })).toEqual([[799.99, null, 0.01]]);
});

test('dots that would touch stand side by side, and the others stay in the middle', () => {
  const values = [12, null, 10, 50, 10];
  const lanes = [0, 2, 4, 3].map((series) => Object.values(laneOf(values, series, 3)).join(' of '));
  expect(lanes).toEqual(['0 of 3', '1 of 3', '2 of 3', '0 of 1']);
});
