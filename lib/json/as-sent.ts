import { type Exact, Fields, Numeral, parseExact, printExact } from './exact.ts';
import { tokensOf } from './tokens.ts';
import { isObject, type Json } from './values.ts';

/* Code works with parsed values, but people must see what was sent. So a parsed array or object remembers its source. */

const texts = new WeakMap<object, string>();
const exacts = new WeakMap<object, Exact[] | Fields>();

/** A number that JavaScript may write in another way, or a key that it would move. It can also match inside a string. */
const MAY_BE_RESPELLED = /[:,[]\s*(?:-?\d+(?:\.\d*0\b|(?:\.\d+)?[eE])|-?[\d.]{16}|-0\b|NaN|-?Infinity)|"\d+"\s*:/;

/** Whether parsing the JSON `text` respells a number or may move a key. */
function isRespelled(text: string): boolean {
  if (!MAY_BE_RESPELLED.test(text)) return false;
  for (const { token, start } of tokensOf(text)) {
    const isNumber = /^[-\dNI]/.test(token);
    if (isNumber && JSON.stringify(Number(token)) !== token) return true;
    if (/^"\d+"$/.test(token) && /^\s*:/.test(text.slice(start + token.length))) return true;
  }
  return false;
}

/** Gives `value`, and each array and object in it, its part of `exact`. */
export function rememberExact(value: Json | undefined, exact: Exact): void {
  if (Array.isArray(value) && Array.isArray(exact)) {
    exacts.set(value, exact);
    for (const [i, item] of exact.entries()) rememberExact(value[i], item);
  } else if (isObject(value) && exact instanceof Fields) {
    exacts.set(value, exact);
    for (const [key, member] of new Map(exact.entries)) rememberExact(value[key], member);
  }
}

/** Gives the parts of `value`, which was parsed from `text`, their sources. They need none unless parsing respelled it. */
export function rememberParts(value: Json, text: string): void {
  if (isRespelled(text)) rememberExact(value, parseExact(text));
}

/** The same, and `value` itself keeps the text, spaces and all. */
export function rememberSource(value: Json, text: string): void {
  if (typeof value !== 'object' || value === null) return;
  rememberParts(value, text);
  texts.set(value, text);
}

/** An array or object as it was written, if it comes from a text that parsing respelled. */
export const exactOf = (value: object) => exacts.get(value);

/** How a number directly in an object was written, where JavaScript would write it otherwise. */
export function sentNumeral(object: Json, keys: RegExp): string | undefined {
  const exact = isObject(object) ? exactOf(object) : undefined;
  const member = exact instanceof Fields ? exact.entries.findLast(([key]) => keys.test(key))?.[1] : undefined;
  return member instanceof Numeral && member.text !== String(Number(member.text)) ? member.text : undefined;
}

/** The text that an array or object was sent as, where that is known and is not what JSON.stringify gives. */
export function sentText(value: Json | undefined): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const exact = exactOf(value);
  const text = texts.get(value) ?? (exact && printExact(exact));
  if (text === undefined) return undefined;
  return text === JSON.stringify(value) ? undefined : text;
}

/** The JSON `text` without spaces and needless escapes, but with its numbers and keys as they are. */
export const compactJson = (text: string) => printExact(parseExact(text));
