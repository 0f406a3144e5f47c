/* The one way of splitting text into words. Both databases' indexes, queries and highlights all go by it. */

/** Thai, Lao, kana, Chinese characters and Hangul: each is a word, so that a phrase finds any run of them. */
const UNSPACED = '\\u0e00-\\u0eff\\u3005-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\u{20000}-\\u{323af}';
const LETTER = '[\\p{L}\\p{N}]';
const SPACED_LETTER = `[^${UNSPACED}\\P{L}]|[^${UNSPACED}\\P{N}]`;
const WORD = new RegExp(`(?:${SPACED_LETTER})(?:${SPACED_LETTER}|\\p{M})*|${LETTER}\\p{M}*`, 'gu');

/** Accents, the vowel points of Hebrew and Arabic, Arabic's stretching stroke, and the marks that make emoji. */
const IGNORED = /\p{Script=Inherited}(?<![\u3099\u309a])|[\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f]/gu;
/** Letters that Unicode does not decompose, and that people type as plain ones. */
const PLAIN = new Map(Object.entries({ ł: 'l', ø: 'o', đ: 'd', ı: 'i', ς: 'σ', ß: 'ss' }));
const NOT_ASCII = /[^\0-\x7f]/;

/** Whether a text holds anything that search can look for. Punctuation and emoji are not indexed. */
export const isSearchable = (text: string) => !wordsIn(text).next().done;

/** A word without case, accents or compatibility forms. That may split it, as it does "½". */
function fold(word: string): string[] {
  if (!NOT_ASCII.test(word)) return [word.toLowerCase()];
  const bare = word.normalize('NFKD').toLowerCase().replace(IGNORED, '');
  const plain = bare.replace(/[łøđıςß]/g, (letter) => PLAIN.get(letter) ?? letter);
  return plain.normalize().match(WORD) ?? [];
}

export interface Word {
  folded: string;
  start: number;
  end: number;
}

export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    for (const folded of fold(word)) yield { folded, start: index, end: index + word.length };
  }
}

/** Words to find side by side. With `prefix`, the last one may go on. */
export interface Phrase {
  words: string[];
  prefix: boolean;
}

export function phraseOf(text: string): Phrase {
  return { words: Array.from(wordsIn(text), ({ folded }) => folded), prefix: /[\p{L}\p{N}\p{M}]\*$/u.test(text) };
}

/** Stands between two texts in an index, so that no phrase runs from one into the next. No text splits into it. */
export const TEXT_BOUNDARY = ' \ue000 ';

/** A run of letters and digits with something in it that is not ASCII. The look-behind keeps the search linear. */
const FOREIGN_RUN = /(?<![A-Za-z0-9])[A-Za-z0-9]*[^\0-\x7f][A-Za-z0-9\x80-\uffff]*/g;

/**
 * A text as an index takes it. The index then only has to lower ASCII letters and split at ASCII characters other
 * than letters and digits, so plain English needs no work here.
 */
export function indexable(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return text.replace(FOREIGN_RUN, (run) => (run.match(WORD) ?? []).flatMap(fold).join(' ') || ' ');
}

/** The words of an `indexable` text, as SQLite's `ascii` tokenizer finds them. */
export const indexedWords = (text: string) => text.toLowerCase().match(/[a-z0-9\x80-\uffff]+/g) ?? [];
