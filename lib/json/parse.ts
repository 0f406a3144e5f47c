import { invalid } from '../errors.ts';
import { hasTooManyValues, MAX_VALUES } from '../limits.ts';
import { rememberSource } from './as-sent.ts';
import { tokensOf } from './tokens.ts';
import type { Json } from './values.ts';

export const MAX_NESTING = 200;

/** Quotes what JSON.parse would round or refuse: integers past 2^53, and Python's NaN and Infinity. */
function quoteOddNumbers(text: string): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const { token, start } of tokensOf(text)) {
    const isOdd =
      /^(?:-?Infinity|NaN)$/.test(token) || (/^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)));
    if (!isOdd) continue;
    pieces.push(text.slice(copied, start), `"${token}"`);
    copied = start + token.length;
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
