import fc from 'fast-check';
import { expect, it } from 'vitest';
import { layOutTimeline, turnAt } from './timeline.ts';

const time = fc.option(fc.nat(1e8));

it('fills the width and finds every turn again, whatever the timings', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ startMs: time, durationMs: time }), { minLength: 1, maxLength: 60 }), (turns) => {
      const timeline = layOutTimeline(turns);
      const last = timeline.cells.at(-1);
      expect(last.start + last.width).toBeCloseTo(1);
      const found = timeline.cells.map((cell) => turnAt(timeline, cell.start + cell.width / 2));
      expect(found).toEqual(turns.map((_, position) => position + 1));
    }),
  );
});

it('gives longer turns more room and folds an idle hour', () => {
  const { cells } = layOutTimeline([
    { startMs: 0, durationMs: 1000 },
    { startMs: 1000, durationMs: 9000 },
    { startMs: 3_610_000, durationMs: 1000 },
  ]);
  expect(cells[1].width).toBeGreaterThan(3 * cells[0].width);
  expect(cells.map((cell) => cell.idleMs)).toEqual([0, 0, 3_600_000]);
  expect(cells[2].start - cells[1].start - cells[1].width).toBeLessThan(0.02);
});
