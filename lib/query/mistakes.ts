import { TurnreelError } from '../errors.ts';
import { excerpt } from '../text.ts';
import { FIELDS, findField, quoted } from './fields.ts';
import { looseFilterAt, SUFFIX, spelledFilterAt } from './loose-filter.ts';
import type { FieldTerm, Query, SourceSpan } from './parse.ts';
import { matchAt } from './syntax.ts';

/*
 * Text that could be read as a query, but not as the one that its writer meant. Each mistake is refused with the cure,
 * and never mended in silence, because the same query may be one that deletes.
 */

interface Mistake extends SourceSpan {
  message: string;
  /** What to write in its place. */
  instead?: string;
}

export class QueryError extends TurnreelError {
  /** The whole query, with this one mistake mended. */
  readonly mended: string | undefined;

  constructor(message: string, mended: string | undefined) {
    super('invalid', message);
    this.mended = mended;
  }
}

export function refusal(source: string, { start, end, message, instead }: Mistake): QueryError {
  return new QueryError(
    message,
    instead === undefined ? undefined : source.slice(0, start) + instead + source.slice(end),
  );
}

const OR_QUOTE = 'To search for the text itself, put it in quotes.';
const shown = (text: string) => excerpt(text, 80);

/** Adds to the reason why a field term was refused how to write it, where that can be told. */
export function filterMistake(source: string, start: number, why: string): Mistake | undefined {
  const { end, meant } = looseFilterAt(source, start) ?? {};
  if (end === undefined || meant === undefined) return undefined;
  const reason = why.replace(/(,? as in|\. For example,) \S+$/, '.');
  return { start, end, instead: meant, message: `Write ${shown(meant)} for a filter. ${reason}` };
}

const SPACED_SUFFIX = new RegExp(SUFFIX, 'iy');
const AGO = /\s+ago(?![^\s)])/iy;
const SECOND_BOUND = /\s+(?=[<>]=?[-$\d.p])/y;

/** For a field term that is valid, and whose value has no quotes. */
export function valueMistake(source: string, { start, end, field, operand, value }: FieldTerm): Mistake | undefined {
  if (operand.type === 'text' || operand.type === 'prefix') {
    if (!/^[!=:'‘`]|\|\||&&/.test(value)) return undefined;
    const why = `${field}: would look for ${shown(value)}, signs and all. If that is the value, put it in double quotes.`;
    const mistake = /&&|^:/.test(value) ? undefined : filterMistake(source, start, why);
    return mistake ?? { start, end, message: why };
  }
  const suffix = /\d$/.test(value) && matchAt(SPACED_SUFFIX, source, end)?.[0].trim();
  if (suffix) {
    const why = `After a space, "${suffix}" is a word to search for. If that is meant, put it in quotes.`;
    const mistake = filterMistake(source, start, why);
    // A word that is no unit of this field, as in `cost:>1 days`, is a word.
    if (mistake && mistake.end > end) return mistake;
  }
  const ago = operand.type === 'ago' && matchAt(AGO, source, end)?.[0];
  if (ago) return { start: end, end: end + ago.length, instead: '', message: `Remove "ago": ${shown(value)} says it.` };
  const gap = matchAt(SECOND_BOUND, source, end)?.[0];
  if (!gap) return undefined;
  const name = source.slice(start, end - value.length).replace(/[<>=]+$/, '');
  return { start: end, end: end + gap.length, instead: ` ${name}`, message: `Each bound needs its own ${shown(name)}` };
}

const ADDRESS = /[a-z]+:\/\//iy;

interface TextMistake {
  /** Matches what is to be replaced, from the start of a term. */
  pattern: RegExp;
  message: string;
  instead?: (match: RegExpExecArray) => string;
}

const TEXT_MISTAKES: TextMistake[] = [
  {
    pattern: /([^\s()|"“]*)\|\|?(?=([^\s])?)/y,
    message: 'For either of two terms, write OR between them, not |.',
    instead: ([, before, after]) => `${before && `${before} `}OR${after ? ' ' : ''}`,
  },
  {
    pattern: /(?:([^\s()&"“]*)&&|&(?!\S))(?=([^\s])?)/y,
    message: 'For both of two terms, write a space or AND between them, not &.',
    instead: ([, before, after]) => `${before ? `${before} ` : ''}AND${after ? ' ' : ''}`,
  },
  {
    pattern: /[!–—−](?=[\p{L}\p{N}"“(])/uy,
    message: 'To leave something out, write - or NOT before it, as in -outcome:success.',
    instead: () => '-',
  },
  { pattern: /[+@](?=[A-Za-z][\w.]*:)/y, message: 'A field takes no sign before its name.', instead: () => '' },
  {
    pattern: /['‘`]([^'’`"]*\s[^'’`"]*)['’`](?![^\s)])/y,
    message: 'A phrase takes double quotes.',
    instead: ([, phrase = '']) => quoted(phrase),
  },
  {
    pattern: /[^\s()"“]*?\*\p{L}/uy,
    message: 'A * works only at the end of a word, as in refund*.',
  },
  { pattern: /[<>]=?\s*[$\d]/y, message: 'A bound needs a field before it, as in cost:>0.05.' },
];

/** For a term that would be searched for as text. */
export function textMistake(source: string, start: number): Mistake | undefined {
  const filter = looseFilterAt(source, start) ?? spelledFilterAt(source, start);
  const field = filter && findField(filter.name);
  // `status=500` is text from a log, while `status=failed` asks for a field.
  if (filter && (field || filter.meant)) {
    const { end, meant } = filter;
    const example = field && FIELDS[field].example;
    const cure = meant
      ? `Write ${shown(meant)} for a filter.`
      : `A filter is written like ${example}, and its opposite like -${example}.`;
    const message = `${cure} ${OR_QUOTE}`;
    return { start, end, message, instead: meant };
  }
  if (matchAt(ADDRESS, source, start)) return undefined;
  for (const { pattern, message, instead } of TEXT_MISTAKES) {
    const match = matchAt(pattern, source, start);
    if (match)
      return { start, end: start + match[0].length, message: `${message} ${OR_QUOTE}`, instead: instead?.(match) };
  }
  return undefined;
}

/** `or`, `and` or `not` in small letters, where it joins terms rather than belongs to a sentence. */
export function joiningMistake(source: string, terms: Query[]): Mistake | undefined {
  const isWord = (term: Query) => term.type === 'text' && source.slice(term.start, term.end) === term.text;
  for (const [index, term] of terms.entries()) {
    const before = terms[index - 1];
    const after = terms[index + 1];
    if (!isWord(term) || !after) continue;
    const { start, end } = term;
    const word = source.slice(start, end);
    const instead = word.toUpperCase();
    const joins =
      (instead === 'OR' && before) ||
      (instead === 'AND' && before && (terms.length === 3 || !isWord(before) || !isWord(after))) ||
      (instead === 'NOT' && !isWord(after));
    if (joins) return { start, end, instead, message: `Write ${instead} in capitals, not "${word}". ${OR_QUOTE}` };
  }
  return undefined;
}
