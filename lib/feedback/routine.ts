import { groupBy } from '../collections.ts';
import { percentile } from '../statistics.ts';

/** The facet that holds a session's unread ratings is this and their name. */
export const UNREAD_FIELD = 'unread ';

export interface UnreadValue {
  sessionKey: number;
  field: string;
  value: string;
  number: number | null;
}

/** An unread rating that most of an agent's sessions have. Keeping them all would end sampling, so only odd values keep. */
export interface RoutineRating {
  field: string;
  /** Numbers strictly between these are ordinary. */
  low: number | null;
  high: number | null;
  /** These values are ordinary too: one that most share, and words outside the rarest twentieth. */
  ordinary: string[];
}

function routineOf(field: string, all: UnreadValue[]): RoutineRating {
  const numbers = Float64Array.from(all.flatMap(({ number }) => number ?? [])).sort();
  const alike = groupBy(all, ({ value, number }) => number ?? value);
  const words = all.filter(({ number }) => number === null);
  const rare = percentile(Float64Array.from(words, ({ value }) => alike.get(value)?.length ?? 0).sort(), 5) ?? 0;
  const ordinary = [...alike].filter(
    ([value, own]) => own.length * 2 > all.length || (typeof value === 'string' && own.length > rare),
  );
  return {
    field,
    low: percentile(numbers, 5),
    // Counted from the top, so that both ends round towards keeping.
    high: percentile(numbers.toReversed(), 5),
    ordinary: [...new Set(ordinary.flatMap(([, own]) => own.map(({ value }) => value)))],
  };
}

/** `values` are the unread ratings of `sessions` sessions. */
export function routineRatings(values: UnreadValue[], sessions: number): RoutineRating[] {
  return [...groupBy(values, ({ field }) => field)]
    .filter(([, own]) => new Set(own.map(({ sessionKey }) => sessionKey)).size * 2 > sessions)
    .map(([field, own]) => routineOf(field, own));
}
