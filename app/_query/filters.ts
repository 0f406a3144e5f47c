import type { FieldName } from '../../lib/query/fields.ts';
import { type FieldTerm, parseQuery, type Query, queryError } from '../../lib/query/parse.ts';

export { queryTime } from '../../lib/query/write.ts';
export { queryError };

/** The filter controls have no state of their own: they read and rewrite the top-level terms of the query's text. */

export interface FilterProps {
  q: string;
  onChange: (q: string) => void;
}

function topTerms(q: string): Query[] {
  if (queryError(q)) return [];
  const query = parseQuery(q);
  return query.type === 'and' ? query.terms : [query];
}

/** The conditions of a term that is about this field alone: `a:1` or `(a:1 OR a:2)`. */
function conditionsOn(field: FieldName, term: Query): FieldTerm[] {
  const parts = term.type === 'or' ? term.terms : [term];
  return parts.every((part): part is FieldTerm => part.type === 'field' && part.field === field) ? parts : [];
}

function joined(q: string, kept: Query[], added: string[]): string {
  const texts = kept.map((term) => {
    const text = q.slice(term.start, term.end);
    const bareOr = term.type === 'or' && term.terms[0]?.start === term.start;
    return bareOr && added.length > 0 ? `(${text})` : text;
  });
  return [...texts, ...added].join(' ');
}

/** Replaces what the query asks of a field, and leaves the rest as written. */
export function withTerms(q: string, field: FieldName, replacements: string[]): string {
  const others = topTerms(q).filter((term) => conditionsOn(field, term).length === 0);
  return joined(q, others, replacements);
}

/** The query with one more term that must hold. */
export function narrowedTo(q: string, term: string): string {
  const others = topTerms(q).filter(({ start, end }) => q.slice(start, end) !== term);
  return joined(q, others, [term]);
}

export function chosenWords(q: string, field: FieldName): string[] {
  return topTerms(q).flatMap((term) => conditionsOn(field, term).map(({ value }) => value.toLowerCase()));
}

export function toggleWord(q: string, field: FieldName, word: string): string {
  const chosen = chosenWords(q, field);
  const words = chosen.includes(word) ? chosen.filter((other) => other !== word) : [...chosen, word];
  const terms = words.map((each) => `${field}:${each}`);
  return withTerms(q, field, terms.length > 1 ? [`(${terms.join(' OR ')})`] : terms);
}

/** Bounds as they are written in a query; empty for none. */
export interface Range {
  from: string;
  to: string;
}

export function chosenRange(q: string, field: FieldName): Range {
  const bounds = topTerms(q).flatMap((term) => (term.type === 'field' && term.field === field ? [term] : []));
  const bound = (sign: string) => bounds.find(({ comparison }) => comparison.startsWith(sign))?.value ?? '';
  return { from: bound('>'), to: bound('<') };
}

export function withRange(q: string, field: FieldName, range: Range): string {
  const from = range.from.replace(/\s/g, '');
  const to = range.to.replace(/\s/g, '');
  return withTerms(q, field, [from && `${field}:>=${from}`, to && `${field}:<${to}`].filter(Boolean));
}
