import { indexable, type Phrase, type Word, wordsIn } from './words.ts';

export interface Hit {
  start: number;
  end: number;
  phrase: Phrase;
}

function endsWith(recent: readonly Word[], { words, prefix }: Phrase): boolean {
  const from = recent.length - words.length;
  const isAt = (word: string, i: number) => {
    const folded = recent[from + i]?.folded;
    return folded === word || (prefix && i === words.length - 1 && folded?.startsWith(word));
  };
  return words.length > 0 && words.every(isAt);
}

/** Where phrases stand in a text, in the order in which they end. It finds just what the search index finds. */
export function* hitsIn(text: string, phrases: readonly Phrase[]): Generator<Hit> {
  // Most texts hold none of the words, and this is much quicker than splitting them.
  const folded = indexable(text).toLowerCase();
  const possible = phrases.filter(({ words }) => words.every((word) => folded.includes(word)));
  if (possible.length === 0) return;
  const longest = Math.max(...possible.map(({ words }) => words.length));
  const recent: Word[] = [];
  for (const word of wordsIn(text)) {
    if (recent.push(word) > longest) recent.shift();
    for (const phrase of possible) {
      if (endsWith(recent, phrase)) yield { start: recent.at(-phrase.words.length)?.start ?? 0, end: word.end, phrase };
    }
  }
}
