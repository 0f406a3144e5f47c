import { sumOf } from './collections.ts';
import { bucketSizeFor } from './statistics.ts';
import { bucketEdges } from './time-buckets.ts';
import { DAY } from './units.ts';

const MOST_BUCKETS = 72;
const MOST_PAUSES = 8;

/** A shorter pause is drawn at its true length. */
export const MIN_PAUSE_MS = 14 * DAY;

export interface Stretch {
  first: number;
  last: number;
}

interface Bucket {
  start: number;
  end: number;
  folded: boolean;
}

/**
 * Where the pauses that would squeeze a chart end, in order, given the days that have sessions. They are the longest
 * few, and only if they take up most of the time.
 */
export function longPauses(days: number[]): number[] {
  const ascending = [...new Set(days)].sort((a, b) => a - b);
  const pauses = ascending.map((end, n) => ({ end, ms: end - (ascending[n - 1] ?? end) }));
  const longest = pauses
    .filter(({ ms }) => ms >= MIN_PAUSE_MS)
    .sort((a, b) => b.ms - a.ms)
    .slice(0, MOST_PAUSES);
  if (2 * sumOf(longest, ({ ms }) => ms) < sumOf(pauses, ({ ms }) => ms)) return [];
  return longest.map(({ end }) => end).sort((a, b) => a - b);
}

/** Buckets of one size over each stretch, and a single folded one for the time between two stretches. */
export function layOutBuckets(stretches: Stretch[], timeZone?: string): { bucketMs: number; buckets: Bucket[] } {
  const busyMs = sumOf(stretches, ({ first, last }) => last - first);
  const bucketMs = bucketSizeFor(busyMs, MOST_BUCKETS);
  const edges = stretches.map(({ first, last }) => bucketEdges(first, last, bucketMs, timeZone));
  const starts = new Set(edges.flatMap((own) => own.slice(0, -1)));
  const all = [...new Set(edges.flat())];
  const buckets = all.slice(0, -1).map((start, n) => ({ start, end: all[n + 1] ?? start, folded: !starts.has(start) }));
  return { bucketMs, buckets };
}
