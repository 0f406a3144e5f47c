import { DAY } from '../units.ts';
import { type Condition, isWholeDay } from './term.ts';

/** It includes `from` and leaves out `to`. Either may be infinite. */
export interface TimeRange {
  from: number;
  to: number;
}

/** Times are kept to the microsecond. */
const INSTANT_MS = 0.001;

function rangeOf(term: Condition, now: number): Partial<TimeRange> {
  const { operand, comparison } = term;
  if (operand.type !== 'ago' && operand.type !== 'number') return {};
  const start = operand.type === 'ago' ? now - operand.ms : operand.number;
  const end = start + (isWholeDay(term) ? DAY : INSTANT_MS);
  switch (comparison) {
    case '=':
      return operand.type === 'ago' ? { from: start } : { from: start, to: end };
    case '>':
      return { from: isWholeDay(term) ? start : end };
    case '>=':
      return { from: start };
    case '<':
      return { to: start };
    case '<=':
      return { to: end };
  }
}

/** The times that meet all of these terms. */
export function timeRangeOf(terms: Condition[], now: number): TimeRange {
  const ranges = terms.map((term) => rangeOf(term, now));
  return {
    from: Math.max(...ranges.flatMap(({ from }) => from ?? [])),
    to: Math.min(...ranges.flatMap(({ to }) => to ?? [])),
  };
}
