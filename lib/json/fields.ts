import { parseIsoTime } from '../units.ts';
import { asNumber, isObject, type Json, type JsonObject, setKey } from './values.ts';

/** The fields of an object under their snake_case names. Null counts as absent. */
export function snakeFields(object: Json | undefined): JsonObject {
  const fields: JsonObject = {};
  if (!isObject(object)) return fields;
  for (const [key, value] of Object.entries(object)) {
    if (value !== null) setKey(fields, snakeCase(key), value);
  }
  return fields;
}

function snakeCase(key: string): string {
  return key.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
}

export function unknownFields(object: JsonObject, known: ReadonlySet<string>): JsonObject | undefined {
  const entries = Object.entries(object).filter(([key]) => !known.has(snakeCase(key)));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** ISO 8601, or Unix time in seconds, milliseconds, microseconds or nanoseconds, told apart by size. */
export function readTimestamp(value: Json | undefined): number | undefined {
  const number = asNumber(value);
  if (number === undefined) return typeof value === 'string' ? (parseIsoTime(value) ?? undefined) : undefined;
  if (number < 0 || number >= 1e20) return undefined;
  return number < 1e11 ? number * 1e3 : number < 1e14 ? number : number < 1e17 ? number / 1e3 : number / 1e6;
}

/** Spreadsheets and pandas write these for an empty cell. */
export function isBlank(value: Json | undefined): value is undefined | '' | 'NaN' {
  return value === undefined || value === '' || value === 'NaN';
}

export function listOf(value: Json | undefined): Json[] {
  return isBlank(value) ? [] : Array.isArray(value) ? value : [value];
}
