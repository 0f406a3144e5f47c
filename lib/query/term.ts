import { invalid } from '../errors.ts';
import { excerpt } from '../text.ts';
import { isoTime, parseDuration, parseIsoTime } from '../units.ts';
import { FIELDS, type FieldInfo, type FieldName, findField } from './fields.ts';
import { unknownField, wordMeant } from './meanings.ts';
import { splitName } from './syntax.ts';

export type Comparison = '=' | '>' | '>=' | '<' | '<=';

export type Operand =
  | { type: 'text'; text: string }
  /** `field:gpt-4*`: the value begins with this. */
  | { type: 'prefix'; text: string }
  | { type: 'number'; number: number }
  | { type: 'percentile'; percent: number }
  | { type: 'ago'; ms: number }
  /** `field:*`: the field has a value. */
  | { type: 'present' };

export interface Condition {
  field: FieldName;
  /** The KEY of `meta.KEY` and `score.KEY`. */
  key: string | null;
  comparison: Comparison;
  /** As written, without quotes or the * of a prefix. */
  value: string;
  operand: Operand;
}

export function readNumber(value: string): number | null {
  const [, digits, suffix] = /^\$?(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)([km]?)$/i.exec(value) ?? [];
  if (digits === undefined) return null;
  return Number(digits) * (suffix ? (suffix.toLowerCase() === 'k' ? 1e3 : 1e6) : 1);
}

/** `Date` would read 31 February as a day in March. */
function readTime(value: string): number | null {
  const date = value.slice(0, 10);
  const midnight = parseIsoTime(date);
  return midnight !== null && isoTime(midnight).startsWith(date) ? parseIsoTime(value) : null;
}

function readQuantity(info: FieldInfo, value: string): Operand | null {
  if (info.ranked && /^p\d\d?(\.\d+)?$/i.test(value)) return { type: 'percentile', percent: Number(value.slice(1)) };
  if (info.kind === 'time' && value.startsWith('-')) {
    const ms = parseDuration(value.slice(1));
    return ms === null ? null : { type: 'ago', ms };
  }
  const number =
    info.kind === 'time'
      ? readTime(value)
      : ((info.kind === 'duration' ? parseDuration(value) : null) ?? readNumber(value));
  return number === null ? null : { type: 'number', number };
}

const EXPECTED = {
  number: 'a number',
  duration: 'a duration such as 500ms, 2s or 5m',
  time: 'a date such as 2026-01-31, or a time ago such as -7d',
};

function readText(field: FieldName, value: string, quoted: boolean): Operand {
  if (quoted || !value.includes('*')) return { type: 'text', text: value };
  if (value.indexOf('*') === value.length - 1) return { type: 'prefix', text: value.slice(0, -1) };
  throw invalid(`${field}: takes a * only at the end of a value. If the * is part of the value, put it in quotes.`);
}

/** A score may be a word, or a number that was sent as text. */
export const takesAnyValue = (field: FieldName) => field === 'score' || field === 'judge';

function readOperand(field: FieldName, comparison: Comparison, value: string, quoted: boolean): Operand {
  const info: FieldInfo = FIELDS[field];
  const shown = excerpt(value, 40);
  if (info.kind !== 'text' && info.kind !== 'word') {
    if (takesAnyValue(field) && comparison === '=' && quoted) return { type: 'text', text: value };
    const operand = readQuantity(info, value);
    if (operand) return operand;
    if (field === 'score' && comparison === '=') return { type: 'text', text: value };
    throw invalid(`${field}: takes ${EXPECTED[info.kind]}, not "${shown}". For example, ${info.example}`);
  }
  if (comparison !== '=') {
    const number = field === 'meta' ? readNumber(value) : null;
    if (number !== null) return { type: 'number', number };
    throw invalid(`${field}: matches whole values and takes no ${comparison}. For example, ${info.example}`);
  }
  if (!info.words) return readText(field, value, quoted);
  if (info.words.includes(value.toLowerCase())) return { type: 'text', text: value.toLowerCase() };
  const meant = wordMeant(field, shown);
  const guess = meant ? ` Did you mean ${meant}?` : '';
  const several = /[,|]/.test(value) ? ` For several, write (${field}:A OR ${field}:B).` : '';
  throw invalid(`${field}: has no value "${shown}".${guess} It takes ${info.words.join(', ')}.${several}`);
}

/** Checks one `name:value` of a query and gives the value its type. */
export function readCondition(name: string, comparison: Comparison, value: string, quoted: boolean): Condition {
  const { head, key } = splitName(name);
  const field = findField(head);
  const info: FieldInfo | undefined = field && FIELDS[field];
  if (!field || !info || (key !== null && !info.keyed)) throw invalid(unknownField(name));
  if (info.keyed && key === null) throw invalid(`${field} needs a name after a dot, as in ${info.example}`);
  if (value === '' && !quoted) throw invalid(`${field}: needs a value, as in ${info.example}`);
  const present = value === '*' && !quoted;
  const operand: Operand = present ? { type: 'present' } : readOperand(field, comparison, value, quoted);
  return { field, key, comparison, value: operand.type === 'prefix' ? operand.text : value, operand };
}

/** A date with no time of day, which stands for a UTC day. */
export const isWholeDay = ({ field, operand, value }: Condition) =>
  FIELDS[field].kind === 'time' && operand.type === 'number' && !value.includes(':');
