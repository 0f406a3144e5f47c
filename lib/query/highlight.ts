import { hitsIn } from '../search/find.ts';
import { type Phrase, phraseOf } from '../search/words.ts';
import { type Query, textTerms } from './parse.ts';

/** The places of a query's words in a text, in order and not overlapping. */
export type Highlighter = (text: string, limit?: number) => [start: number, end: number][];

/** The words and phrases that a query's matches hold. */
export function soughtPhrases(query: Query): Phrase[] {
  return textTerms(query, { negated: false }).map(({ text }) => phraseOf(text));
}

/** Undefined for a query that searches for no text. */
export function highlighterFor(query: Query): Highlighter | undefined {
  const phrases = soughtPhrases(query);
  if (phrases.length === 0) return undefined;
  return (text, limit = 1000) => {
    const ranges: [number, number][] = [];
    for (let { start, end } of hitsIn(text, phrases)) {
      while ((ranges.at(-1)?.[1] ?? 0) > start) start = Math.min(start, ranges.pop()?.[0] ?? start);
      if (ranges.push([start, end]) === limit) break;
    }
    return ranges;
  };
}
