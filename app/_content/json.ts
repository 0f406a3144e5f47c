import { withoutColours } from '../../lib/error-text.ts';
import { Fields, Numeral, parseExact } from '../../lib/json/exact.ts';
import { decodeJson as decodeLoosely } from '../../lib/json/parse.ts';

export const isContainer = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof Numeral);

export const entriesOf = (container: object): [string, unknown][] =>
  container instanceof Fields ? container.entries : Object.entries(container);

/** The object or array that a string holds as JSON, with its numbers and keys as written; any other value as it is. */
export function decodeJson(value: unknown): unknown {
  return typeof value === 'string' && decodeLoosely(value) !== value ? parseExact(value) : value;
}

/** A value that is no container, as it was written. */
export const scalarText = (value: unknown) => (value instanceof Numeral ? value.text : String(value));

export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');

const PREVIEW_LENGTH = 200;

/** Colour codes take room, and show nothing. */
const opening = (text: string) => withoutColours(text.slice(0, 4 * PREVIEW_LENGTH));

function inline(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(opening(value));
  if (Array.isArray(value)) return `[${members(value)}]`;
  return isContainer(value) ? `{${members(value)}}` : scalarText(value);
}

function members(container: object): string {
  let text = '';
  for (const [key, member] of entriesOf(container)) {
    if (text.length > PREVIEW_LENGTH) break;
    text += `${text ? ', ' : ''}${Array.isArray(container) ? '' : `${key}: `}${inline(member)}`;
  }
  return text;
}

/** The start of a value on one line, without an object's outer braces. */
export function preview(sent: unknown): string {
  const value = decodeJson(sent);
  let text: string;
  if (typeof value === 'string') text = opening(value);
  else text = isContainer(value) && !Array.isArray(value) ? members(value) || '{}' : inline(value);
  const line = text.slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' ').trim();
  return text.length > PREVIEW_LENGTH ? `${line}…` : line;
}
