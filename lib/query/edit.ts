import { quoted } from './fields.ts';
import { fieldTerms, isTimeTerm, parseQuery, type Query, queryError, topTerms } from './parse.ts';
import { presentTerm } from './write.ts';

/* Changes to a query's text that leave every other term as it was typed, and with the meaning that it had. */

/** The terms of a text that must all hold; none if it cannot be read. */
export const termsOf = (q: string): Query[] => (queryError(q) ? [] : topTerms(parseQuery(q)));

const textOf = (q: string, { start, end }: Query) => q.slice(start, end);

/** A term's text, fit to stand beside others. */
function besideOthers(q: string, term: Query): string {
  const bareOr = term.type === 'or' && term.terms[0]?.start === term.start;
  return bareOr ? `(${textOf(q, term)})` : textOf(q, term);
}

/**
 * Rewrites the terms that must all hold, and adds some. `change` gives a term's new text, '' to remove it, or undefined
 * to keep it. A query that cannot be read comes back as it is, since any part of it would find more.
 */
export function editQuery(q: string, change: (term: Query) => string | undefined, added: string[] = []): string {
  if (queryError(q)) return q;
  const terms = termsOf(q);
  const changes = terms.map(change);
  if (added.length === 0 && changes.every((text) => text === undefined)) return q;
  const write = (kept: (term: Query) => string) => {
    let text = '';
    for (const [index, term] of terms.entries()) {
      const own = changes[index] ?? kept(term);
      if (own) text += (text && (q.slice(terms[index - 1]?.end, term.start) || ' ')) + own;
    }
    return [text, ...added].filter(Boolean).join(' ');
  };
  const asTyped = write((term) => besideOthers(q, term));
  // Beside a new neighbour, a word such as "not" may be taken for a mistake.
  return queryError(asTyped)
    ? write((term) => (term.type === 'text' ? quoted(term.text) : besideOthers(q, term)))
    : asTyped;
}

export const hasPercentile = (query: Query) => fieldTerms(query).some(({ operand }) => operand.type === 'percentile');

/** The terms of `addition`, written so that they do not change what the percentiles of `query` rank among. */
export function termsToAdd(query: Query, addition: string): string[] {
  const terms = topTerms(parseQuery(addition));
  const texts = terms.map((term) => besideOthers(addition, term));
  if (!hasPercentile(query) || !terms.some(isTimeTerm)) return texts;
  // Brackets around a single term count for nothing.
  return [`(${[...texts, ...(texts.length === 1 ? [presentTerm('started')] : [])].join(' ')})`];
}

/** Those of the sessions of `q` that each addition finds too. Empty additions are skipped. */
export function narrowQuery(q: string, ...additions: (string | null | undefined | false)[]): string {
  return additions.reduce<string>((text, addition) => {
    if (!addition || queryError(text)) return text;
    if (queryError(addition)) return addition;
    const present = termsOf(text).map((term) => besideOthers(text, term));
    const added = termsToAdd(parseQuery(text), addition).filter((term) => !present.includes(term));
    return editQuery(text, () => undefined, added);
  }, q);
}
