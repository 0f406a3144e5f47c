import { invalid } from '../lib/errors.ts';
import { asText, type Json } from '../lib/json/values.ts';
import { MAX_ID_LENGTH } from '../lib/model/events.ts';
import { excerpt } from '../lib/text.ts';

export function mustBe(field: string, expected: string, value: Json | undefined): Error {
  return invalid(`${field} must be ${expected}, not ${excerpt(JSON.stringify(value ?? null), 60)}.`);
}

/** An id is any text, or a number, up to the limit. */
export function readId(field: string, value: Json | undefined): string | undefined {
  if (value === undefined || value === '') return undefined;
  const id = asText(value);
  if (id === undefined) throw mustBe(field, 'a string', value);
  if (id.length > MAX_ID_LENGTH)
    throw invalid(`${field} has ${id.length} characters. Shorten it to ${MAX_ID_LENGTH} or fewer.`);
  return id.toWellFormed();
}
