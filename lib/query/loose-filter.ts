import { FIELDS, type FieldInfo, type FieldName, findField, quoteValue } from './fields.ts';
import { fieldMeant, wordMeant } from './meanings.ts';
import { isQuoted, matchAt, NAME, QUOTED, splitName, unquoted, writeName } from './syntax.ts';
import { type Comparison, readCondition } from './term.ts';

/* Reads a filter as other query languages write it, such as `cost > 1` or `status != 'ok'`, to say how this one does. */

const UNITS = Object.entries({
  ms: 'ms|msecs?|millis|milliseconds?',
  s: 's|secs?|seconds?',
  m: 'm|mins?|minutes?|million',
  h: 'h|hrs?|hours?',
  d: 'd|days?',
  w: 'w|weeks?',
  k: 'k|thousand',
  'e-2': 'cents?',
  '': String.raw`usd|dollars?|\$`,
});
const UNIT = UNITS.map(([, names]) => names).join('|');

/** What continues a number or a date after a space: a unit, a time of day, or more zeros. */
export const SUFFIX = String.raw`\s+(?:${UNIT}|000|\d\d:\d\d[\d:.]*Z?)(?![^\s)])`;
const SIGN = '!==?|<>|[<>]=?|=[<>]|={1,3}|≥|≤';
const VALUE = [
  QUOTED,
  String.raw`['‘\x60][^'’\x60]*['’\x60]`,
  String.raw`\([^()]*\)|\[[^\]]*\]`,
  String.raw`[-$]?\d[\d.,-]*${SUFFIX}`,
  String.raw`(?:[^\s(),]|,\s*(?![\w.]+:))*`,
].join('|');
// The name is matched lazily, as a key may hold the characters of a sign.
const LOOSE_NAME = NAME.replace(']*))?', ']*?))?');
const FILTER = new RegExp(String.raw`(${LOOSE_NAME})\s*(?::(?!//)\s*(${SIGN}|!)?|(${SIGN}))\s*(${VALUE})`, 'iy');

const COMPARISONS: Record<string, Comparison> = {
  '>': '>',
  '<': '<',
  '>=': '>=',
  '=>': '>=',
  '≥': '>=',
  '<=': '<=',
  '=<': '<=',
  '≤': '<=',
};

function comparisonImplied(name: string): Comparison {
  if (/^(since|after|from)$/i.test(name)) return '>=';
  return /^(before|until)$/i.test(name) ? '<' : '=';
}

function figureMeant({ kind }: FieldInfo, typed: string): string {
  const [, amount, unit = ''] = /^([-$]?[\d.,]+(?:\s+000)?)\s*([a-z$]*)$/i.exec(typed) ?? [];
  if (amount === undefined) return typed.replace(/\s+/, 'T');
  const short = UNITS.find(([, names]) => new RegExp(`^(${names})$`, 'i').test(unit))?.[0] ?? unit;
  const figure = amount.replace(/(?<!^0)[,\s]+(?=\d{3}\b)/g, '').replace(',', '.') + short;
  return kind === 'time' ? figure.replace(/^-?/, '-') : figure;
}

/** Throws unless the term is valid. */
function termMeant(field: FieldName, name: string, comparison: Comparison, typed: string): string {
  const info: FieldInfo = FIELDS[field];
  const text = unquoted(typed).replace(/^['‘`](.*)['’`]$/s, '$1');
  const [, from, to] = /^(.+?)(?:\.\.|\s+TO\s+)(.+)$/.exec(text) ?? /^([\d.]+[a-z]*)-([\d.]+[a-z]*)$/.exec(text) ?? [];
  const isFigure = info.kind !== 'text' && info.kind !== 'word';
  if (isFigure && from && to) return `(${termMeant(field, name, '>=', from)} ${termMeant(field, name, '<=', to)})`;
  const value = isFigure ? figureMeant(info, text) : (wordMeant(field, text) ?? text);
  const written = text === typed && /^[^\s*]*\*$/.test(value) ? value : quoteValue(value);
  if (value === '') throw new Error('There is no value.');
  readCondition(name, comparison, value, written !== value);
  return `${name}:${comparison === '=' ? '' : comparison}${written}`;
}

function alternativesIn({ kind }: FieldInfo, value: string): string[] {
  if (isQuoted(value)) return [value];
  const list = value.replace(/^[([](.*)[)\]]$/s, '$1');
  const isList = kind === 'word' || (kind === 'text' && (list !== value || list.includes('||')));
  return isList ? list.split(/\s*[,|]+\s*|\s+or\s+/i).filter(Boolean) : [list];
}

export interface LooseFilter {
  name: string;
  end: number;
  /** The same filter in this language, unless its value is one that the field cannot take. */
  meant?: string;
}

export function looseFilterAt(source: string, start: number): LooseFilter | undefined {
  const [whole, typedName, signAfterColon, sign = signAfterColon ?? '', typed] = matchAt(FILTER, source, start) ?? [];
  if (whole === undefined || typedName === undefined || typed === undefined) return undefined;
  const { head, key } = splitName(typedName);
  const field = fieldMeant(head);
  if (!field) return undefined;
  const filter = { name: head, end: start + whole.length };
  const comparison = COMPARISONS[sign] ?? comparisonImplied(head);
  const info: FieldInfo = FIELDS[field];
  const value = info.words ? typed.replace(/^-/, '') : typed;
  const not = /^(!|<>)/.test(sign) || value !== typed ? '-' : '';
  try {
    const terms = alternativesIn(info, value).map((each) => termMeant(field, writeName(field, key), comparison, each));
    return { ...filter, meant: terms.length > 1 ? `${not}(${terms.join(' OR ')})` : terms[0] && not + terms[0] };
  } catch {
    return filter;
  }
}

const SPELLED_SIGNS = {
  'is not': '!=',
  'not in': '!=',
  is: '=',
  in: '=',
  over: '>',
  above: '>',
  under: '<',
  below: '<',
};
const SPELLED = new RegExp(`(\\w+) (${Object.keys(SPELLED_SIGNS).join('|')}) `, 'iy');

/** `outcome is failure`. Only a valid filter on a word or a figure counts, since `model is overloaded` is a sentence. */
export function spelledFilterAt(source: string, start: number): LooseFilter | undefined {
  const [words = '', name = '', spelled = ''] = matchAt(SPELLED, source, start) ?? [];
  const field = findField(name);
  if (!field || FIELDS[field].kind === 'text') return undefined;
  const signed = name + SPELLED_SIGNS[spelled.toLowerCase() as keyof typeof SPELLED_SIGNS];
  const filter = looseFilterAt(signed + source.slice(start + words.length), 0);
  return filter?.meant ? { ...filter, end: start + words.length + filter.end - signed.length } : undefined;
}
