import { sumOf } from '../../lib/collections.ts';
import type { ChartData } from './series.ts';

/** One column's value in each series. */
type Values = (number | null)[];

/** About two pixels of a chart's height. */
const THINNEST_BAR = 1 / 80;

export const heightOf = (kind: ChartData['kind'], values: Values) =>
  kind === 'bars' ? sumOf(values, (value) => value ?? 0) : Math.max(0, ...values.map((value) => value ?? 0));

/** What is drawn in each column. A bar too thin to see or click is drawn thicker. */
export function drawnValues({ kind, columns, series }: ChartData): Values[] {
  const exact = columns.map((_, column) => series.map(({ marks }) => marks[column]?.value ?? null));
  if (kind === 'lines') return exact;
  const least = THINNEST_BAR * Math.max(0, ...exact.map((values) => heightOf(kind, values)));
  return exact.map((values) => values.map((value) => value && Math.max(value, least)));
}

/** Dots of one column that come within `reach` of each other stand side by side, so that none covers another. */
export function laneOf(values: Values, series: number, reach: number): { lane: number; lanes: number } {
  const rising = values.flatMap((value, n) => (value === null ? [] : { value, n })).sort((a, b) => a.value - b.value);
  let abreast: number[] = [];
  let below = -Infinity;
  for (const { value, n } of rising) {
    if (value - below >= reach) {
      if (abreast.includes(series)) break;
      abreast = [];
    }
    abreast.push(n);
    below = value;
  }
  return { lane: abreast.filter((n) => n < series).length, lanes: abreast.length };
}

const MOST_STEPS = 4;

/** Round values from zero to `highest` or just above it. */
export function axisTicks(highest: number, whole = false): number[] {
  if (highest <= 0) return [0, 1];
  const least = Math.max(highest / MOST_STEPS, whole ? 1 : 0);
  const scale = 10 ** Math.floor(Math.log10(least));
  const factors = whole && scale === 1 ? [1, 2, 5] : [1, 2, 2.5, 5];
  const step = scale * (factors.find((factor) => factor * scale >= least) ?? 10);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, n) => Number((n * step).toPrecision(12)));
}
