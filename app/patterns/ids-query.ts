import { quoteValue } from '../../lib/query/fields.ts';

// Within the limits of a query, with room left for the reader to add to it.
const MAX_IDS = 150;
const MAX_LENGTH = 3500;

/** A query for as many of the first ids as fit in one. */
export function queryForIds(ids: string[]): { q: string; count: number } {
  const terms: string[] = [];
  for (const id of ids.slice(0, MAX_IDS)) {
    const term = `id:${quoteValue(id)}`;
    if ([...terms, term].join(' OR ').length > MAX_LENGTH) break;
    terms.push(term);
  }
  return { q: terms.join(' OR '), count: terms.length };
}
