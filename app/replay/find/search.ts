import type { Match } from '../../../lib/api/inspection.ts';
import { type Highlighter, highlighterFor } from '../../../lib/query/highlight.ts';
import { parseQuery, textTerms } from '../../../lib/query/parse.ts';

interface Search {
  q: string;
  words: string;
  highlighter: Highlighter;
}

/** What was typed, as one phrase whose last word may be unfinished; with nothing typed, the list's query. */
export function searchFor(typed: string, listQuery: string): Search | undefined {
  const phrase = typed.replace(/["“”\\*]/g, ' ').trim();
  const q = typed.trim() ? `"${phrase}*"` : listQuery;
  try {
    const query = parseQuery(q);
    const highlighter = highlighterFor(query);
    const words = textTerms(query, { negated: false }).map(({ text }) => text);
    return highlighter && { q, words: words.join(', '), highlighter };
  } catch {
    // The Sessions page explains a broken query; here it only means that nothing is looked for.
    return undefined;
  }
}

const placeOf = ({ turn }: Match) => turn ?? Number.MAX_SAFE_INTEGER;

/** Matches that belong to no turn come last. */
export const inTurnOrder = (matches: Match[]) => matches.toSorted((a, b) => placeOf(a) - placeOf(b));

/** The position of the next or previous match: from the one last visited, else from the current turn. Wraps round. */
export function stepFrom(matches: Match[], from: { position: number | null; turn: number }, direction: 1 | -1): number {
  const ahead = matches.filter((match) => placeOf(match) < from.turn).length;
  const position = from.position === null ? ahead + Math.min(0, direction) : from.position + direction;
  return (position + matches.length) % matches.length;
}
