import type { FieldTerm } from '../../lib/query/parse.ts';
import { type Comparison, isWholeDay } from '../../lib/query/term.ts';
import { queryTime } from '../../lib/query/write.ts';
import { DAY, MINUTE } from '../../lib/units.ts';
import { boundOn, limitOn, type Range, type Side } from '../_query/filters.ts';
import { describeBound, describeFigure } from '../_query/reading.ts';

export interface RangeKind {
  field: 'cost' | 'latency' | 'started';
  label: string;
  /** Lower bounds, each with its name. */
  presets: Record<string, string>;
  /** What an input is called, by the sign of its bound. */
  signs: Partial<Record<Comparison, string>>;
  /** What a number typed alone counts. */
  unit?: string;
  examples?: Range;
  inputType: 'text' | 'datetime-local';
  toInput: (bound: FieldTerm, side: Side, now: number) => string;
  fromInput: (text: string) => string;
}

const isNumber = (text: string) => /^[\d.]+$/.test(text);
const unspaced = (text: string) => text.replace(/\s/g, '');

function toLocalInput(bound: FieldTerm, side: Side, now: number): string {
  const { operand } = bound;
  const endsDay = isWholeDay(bound) && limitOn(side, bound) === '<=';
  const time = operand.type === 'number' ? operand.number : operand.type === 'ago' ? now - operand.ms : Number.NaN;
  const date = new Date(endsDay ? time + DAY - MINUTE : time);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toJSON()?.slice(0, 16) ?? '';
}

const QUANTITY = {
  signs: { '>=': 'At least', '>': 'Over', '<': 'Under', '<=': 'At most' },
  inputType: 'text',
} as const;

export const RANGE_KINDS: RangeKind[] = [
  {
    ...QUANTITY,
    field: 'cost',
    label: 'Cost',
    presets: { '0.01': '$0.01 or more', '0.05': '$0.05 or more', '0.25': '$0.25 or more', p90: 'Costliest 10%' },
    unit: 'dollars',
    examples: { from: '0.05', to: '1.00' },
    toInput: ({ value }) => value,
    fromInput: unspaced,
  },
  {
    ...QUANTITY,
    field: 'latency',
    label: 'Latency',
    presets: { '2s': '2 seconds or more', '10s': '10 seconds or more', '1m': '1 minute or more', p90: 'Slowest 10%' },
    unit: 'seconds',
    examples: { from: '0.5', to: '30' },
    // In a query, a number alone is milliseconds.
    toInput: ({ value }) => (isNumber(value) ? `${value}ms` : value),
    fromInput: (text) => (isNumber(text) ? `${text}s` : unspaced(text)),
  },
  {
    field: 'started',
    label: 'Time',
    presets: { '-1h': 'Last hour', '-24h': 'Last 24 hours', '-7d': 'Last 7 days', '-30d': 'Last 30 days' },
    signs: { '>=': 'From', '>': 'After', '<': 'Until', '<=': 'Through' },
    inputType: 'datetime-local',
    toInput: toLocalInput,
    fromInput: (text) => (Number.isNaN(Date.parse(text)) ? text : queryTime(Date.parse(text))),
  },
];

/** The name of the preset that says the same as these bounds. */
export function presetOf({ presets }: RangeKind, [only, ...others]: FieldTerm[]): string | undefined {
  if (!only || others.length > 0 || limitOn('to', only)) return undefined;
  return only.comparison === '>' && only.operand.type === 'number' ? undefined : presets[only.value];
}

export function describeRange(kind: RangeKind, bounds: FieldTerm[]): string {
  const from = boundOn('from', bounds);
  const to = boundOn('to', bounds);
  if (bounds.length === 2 && from && to && from !== to) return `${describeFigure(from)} – ${describeFigure(to)}`;
  return presetOf(kind, bounds) ?? bounds.map(describeBound).join(', ');
}
