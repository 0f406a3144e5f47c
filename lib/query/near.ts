import { distance } from 'fastest-levenshtein';

const MOST_OFFERED = 3;
/** Comparing spellings takes the product of the two lengths. */
const LONGEST_COMPARED = 100;

const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Lower is nearer. */
function farness(typed: string, value: string): number {
  if (typed === value) return 0;
  if (typed.length < 2) return Infinity;
  if (value.startsWith(typed)) return 1;
  if (value.includes(typed)) return 2;
  const edits = typed.length > LONGEST_COMPARED ? Infinity : distance(typed, value.slice(0, LONGEST_COMPARED));
  return edits <= Math.min(2, typed.length / 4) ? 2 + edits : Infinity;
}

/** The values that someone who typed this may have meant, nearest first. */
export function nearValues(typed: string, values: string[]): string[] {
  const sought = plain(typed);
  const near = values
    .map((value) => ({ value, far: farness(sought, plain(value)) }))
    .filter(({ far }) => far < Infinity)
    .sort((a, b) => a.far - b.far || a.value.length - b.value.length);
  const same = near.filter(({ far }) => far === 0);
  return (same.length > 0 ? same : near).slice(0, MOST_OFFERED).map(({ value }) => value);
}
