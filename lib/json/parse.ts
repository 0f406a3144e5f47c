import { invalid } from '../errors.ts';
import { hasTooManyValues, MAX_VALUES } from '../limits.ts';
import { rememberSource } from './as-sent.ts';
import { endOfString } from './exact.ts';
import type { Json } from './values.ts';

export const MAX_NESTING = 200;

/** Quotes what JSON.parse would round or refuse: integers past 2^53, and Python's NaN and Infinity. */
function quoteOddNumbers(text: string): string {
  const token = /"|-?Infinity|NaN|-?\d[\d.eE+-]*/g;
  const pieces: string[] = [];
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [word] = match;
    if (word === '"') token.lastIndex = endOfString(text, match.index);
    else if (/[NI]/.test(word) || (/^-?\d{16,}$/.test(word) && !Number.isSafeInteger(Number(word)))) {
      pieces.push(text.slice(copied, match.index), `"${word}"`);
      copied = token.lastIndex;
    }
  }
  return copied === 0 ? text : pieces.join('') + text.slice(copied);
}

/** Whether a number was too large to be exact. Throws past the nesting limit. */
function hasRoundedNumber(value: Json, levelsLeft: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (levelsLeft === 0)
    throw invalid(`The JSON nests deeper than ${MAX_NESTING} levels. Flatten it, or send it as a string.`);
  let rounded = false;
  if (Array.isArray(value)) for (const item of value) rounded = hasRoundedNumber(item, levelsLeft - 1) || rounded;
  else for (const key in value) rounded = hasRoundedNumber(value[key] as Json, levelsLeft - 1) || rounded;
  return rounded;
}

/** JSON.parse, but long integers, NaN and Infinity become strings, and nesting is bounded. */
export function parseJson(text: string, maxNesting = MAX_NESTING): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    value = JSON.parse(quoteOddNumbers(text));
  }
  return hasRoundedNumber(value, maxNesting) ? JSON.parse(quoteOddNumbers(text)) : value;
}

export function tryParseJson(text: string): Json | undefined {
  if (text.length > MAX_VALUES && hasTooManyValues(new TextEncoder().encode(text))) return undefined;
  try {
    const value = parseJson(text);
    rememberSource(value, text);
    return value;
  } catch {
    return undefined;
  }
}

function opensAsJson(text: string): boolean {
  const first = text.charAt(0);
  return first === '{' || first === '[' || ((first <= ' ' || first > '~') && /^\s*[[{]/.test(text));
}

/** The object or array inside a string; anything else as it is. */
export function decodeJson<T extends Json | undefined>(value: T): T | Json {
  return typeof value === 'string' && opensAsJson(value) ? (tryParseJson(value) ?? value) : value;
}

/** The text of each item of the array that `text` opens with, even where the array is cut off or an item is broken. */
export function* arrayItems(text: string): Generator<string> {
  const token = /["[\]{},]/g;
  let start = text.indexOf('[') + 1;
  let depth = 0;
  token.lastIndex = start;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [mark] = match;
    if (mark === '"') token.lastIndex = endOfString(text, match.index);
    else if (mark === '[' || mark === '{') depth++;
    else if (depth > 0) depth -= mark === ',' ? 0 : 1;
    else if (mark !== '}') {
      const item = text.slice(start, match.index);
      if (item.trim()) yield item;
      start = token.lastIndex;
    }
  }
  if (text.slice(start).trim()) yield text.slice(start);
}
