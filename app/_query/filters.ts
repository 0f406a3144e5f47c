import { editQuery, termsOf } from '../../lib/query/edit.ts';
import type { FieldName } from '../../lib/query/fields.ts';
import type { FieldTerm, Query } from '../../lib/query/parse.ts';
import type { Comparison } from '../../lib/query/term.ts';
import { anyOf, boundTerm, fieldTerm } from '../../lib/query/write.ts';

/*
 * The filter controls have no state of their own. Each reads those top-level terms of the query that it can show, and
 * rewrites only those.
 */

export interface FilterProps {
  q: string;
  onChange: (q: string) => void;
}

const asksOf = (field: FieldName, term: Query): term is FieldTerm =>
  term.type === 'field' && term.field === field && term.operand.type !== 'present';

/** The words of a term that only chooses among this field's: `a:1` or `(a:1 OR a:2)`. */
function wordsIn(field: FieldName, term: Query): string[] {
  const parts = term.type === 'or' ? term.terms : [term];
  return parts.every((part) => asksOf(field, part)) ? parts.map(({ value }) => value.toLowerCase()) : [];
}

const choicesOf = (q: string, field: FieldName) => termsOf(q).filter((term) => wordsIn(field, term).length > 0);

export const chosenWords = (q: string, field: FieldName) => termsOf(q).flatMap((term) => wordsIn(field, term));

/** The query that one more chosen word would narrow. */
export function besideChoice(q: string, field: FieldName): string {
  return choicesOf(q, field).length === 1
    ? editQuery(q, (term) => (wordsIn(field, term).length > 0 ? '' : undefined))
    : q;
}

/** A new word is one more alternative. Where the query asks for several at once, it is one more that must hold. */
export function toggleWord(q: string, field: FieldName, word: string): string {
  const write = (words: string[]) => (words.length > 0 ? anyOf(words.map((each) => fieldTerm(field, each))) : '');
  const isChosen = chosenWords(q, field).includes(word);
  if (!isChosen && choicesOf(q, field).length !== 1) return editQuery(q, () => undefined, [write([word])]);
  return editQuery(q, (term) => {
    const words = wordsIn(field, term);
    if (isChosen) return words.includes(word) ? write(words.filter((other) => other !== word)) : undefined;
    return words.length > 0 ? write([...words, word]) : undefined;
  });
}

export const SIDES = ['from', 'to'] as const;
export type Side = (typeof SIDES)[number];
export type Range = Record<Side, string>;

export const boundsOf = (q: string, field: FieldName) => termsOf(q).filter((term) => asksOf(field, term));

/** How a term limits one side, if it does. `cost:0.5` limits both, and `cost:p90` only the lower. */
export function limitOn(side: Side, { comparison, operand }: FieldTerm): Comparison | undefined {
  if (comparison !== '=') return comparison.startsWith(side === 'from' ? '>' : '<') ? comparison : undefined;
  if (side === 'from') return '>=';
  return operand.type === 'number' ? '<=' : undefined;
}

/** The term that a range's form shows for a side. */
export const boundOn = (side: Side, bounds: FieldTerm[]) => bounds.findLast((term) => limitOn(side, term));

export function comparisonOn(side: Side, bounds: FieldTerm[]): Comparison {
  const term = boundOn(side, bounds);
  return (term && limitOn(side, term)) ?? (side === 'from' ? '>=' : '<');
}

/** Sets the sides that are given, or with '' opens them. Each keeps its sign, and the other side stays as typed. */
export function withBounds(q: string, field: FieldName, edits: Partial<Range>): string {
  const bounds = boundsOf(q, field);
  const added = SIDES.flatMap((side) => (edits[side] ? boundTerm(field, comparisonOn(side, bounds), edits[side]) : []));
  const change = (term: Query) => {
    if (!asksOf(field, term)) return undefined;
    const limited = SIDES.filter((side) => limitOn(side, term));
    const [kept, ...alsoKept] = limited.filter((side) => edits[side] === undefined);
    if (!kept) return '';
    return alsoKept.length + 1 === limited.length
      ? undefined
      : boundTerm(field, comparisonOn(kept, [term]), term.value);
  };
  return editQuery(q, change, added);
}

/** Replaces the whole range, from `from` to under `to`. */
export function withRange(q: string, field: FieldName, range: Range): string {
  const added = SIDES.flatMap((side) => (range[side] ? boundTerm(field, comparisonOn(side, []), range[side]) : []));
  return editQuery(q, (term) => (asksOf(field, term) ? '' : undefined), added);
}
