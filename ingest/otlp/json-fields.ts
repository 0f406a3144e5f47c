import { invalid } from '../../lib/errors.ts';
import { asNumber, isObject, type Json, type JsonObject, setKey } from '../../lib/json/values.ts';
import type { Attributes } from '../../lib/model/events.ts';
import { excerpt } from '../../lib/text.ts';
import { normalizeId } from './ids.ts';
import { bytesValue, checkDepth, doubleValue, integerValue } from './values.ts';

/* The fields of OTLP/JSON. One of another shape than the specification's is read where its meaning is plain, else refused by name. */

/** A field under its camelCase name or, as Python's protobuf can print it, in snake_case. */
export function field(object: JsonObject, name: string): Json | undefined {
  return object[name] ?? object[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined;
}

export function wrongShape(name: string, value: Json, wanted: string) {
  // What a list or an object holds is not quoted: it may be long, or secret.
  const found = Array.isArray(value) ? 'a list' : isObject(value) ? 'an object' : excerpt(JSON.stringify(value), 40);
  return invalid(`"${name}" is ${found}. It must be ${wanted}.`);
}

export function textField(object: JsonObject, name: string): string | undefined {
  const value = field(object, name) ?? '';
  if (typeof value === 'object') throw wrongShape(name, value, 'a string');
  return String(value) || undefined;
}

export function countField(object: JsonObject, name: string): number {
  const value = field(object, name) ?? 0;
  const count = asNumber(value);
  if (count === undefined || count < 0) throw wrongShape(name, value, 'a number, not negative');
  return count;
}

export function objectField(object: JsonObject, name: string): JsonObject | undefined {
  const value = field(object, name);
  if (value === undefined || isObject(value)) return value;
  throw wrongShape(name, value, 'an object');
}

export function listField(object: JsonObject, name: string): JsonObject[] {
  const list = field(object, name) ?? [];
  if (!Array.isArray(list)) throw wrongShape(name, list, 'a list');
  return list.map((item, i) => {
    if (!isObject(item)) throw wrongShape(`${name}[${i}]`, item, 'an object');
    return item;
  });
}

/** An id that may be left out, be empty or be all zero. */
export function idField(object: JsonObject, name: string, bytes: 8 | 16): string | undefined {
  const text = textField(object, name) ?? '';
  const id = normalizeId(text, bytes);
  if (id || /^(?:(?:0x)?[0-]*|A+=+)$/.test(text)) return id;
  throw wrongShape(name, text, `${bytes * 2} hex digits`);
}

/** Unix nanoseconds in decimal, "0" for none. */
export function timeField(object: JsonObject, name: string): string {
  const value = field(object, name) || 0;
  // Some versions of the JavaScript exporter write a 64-bit number as its two halves.
  if (isObject(value) && typeof value.low === 'number' && typeof value.high === 'number')
    return ((BigInt(value.high >>> 0) << 32n) + BigInt(value.low >>> 0)).toString();
  const number = asNumber(value);
  if (number === undefined || number < 0 || number >= 2 ** 64)
    throw wrongShape(name, value, 'Unix time in nanoseconds');
  return typeof value === 'string' && /^[1-9]\d*$/.test(value) ? value : BigInt(Math.round(number)).toString();
}

/** An enum, which the specification wants as a number and some senders give by name. */
export function enumField(object: JsonObject, name: string, names: readonly string[]): number {
  const value = field(object, name) || 0;
  const number =
    asNumber(value) ?? names.findIndex((known) => typeof value === 'string' && value.toUpperCase().endsWith(known));
  if (number < 0) throw wrongShape(name, value, `a number from 0 to ${names.length - 1}`);
  return number;
}

const VALUE_KIND = /^(string|bool|int|double|array|kvlist|bytes)(?:Value|_value)$/;

/** A list, bare or as `{values}`. */
const valuesOf = (held: Json) =>
  isObject(held) && Object.keys(held).every((key) => key === 'values') ? (held.values ?? []) : held;

/** An AnyValue, or plain JSON in its place. What a typed value holds is kept as sent if it is not of that type. */
export function readValue(any: Json | undefined, depth = 1): Json {
  checkDepth(depth);
  if (Array.isArray(any)) return any.map((item) => readValue(item, depth + 1));
  if (!isObject(any)) return any ?? null;
  if (typeof any.stringValue === 'string') return any.stringValue;
  const entries = Object.entries(any).filter(([key, held]) => held !== null || !VALUE_KIND.test(key));
  if (entries.length === 0) return null;
  const [name, value] = entries.find(([key]) => VALUE_KIND.test(key)) ?? [];
  if (name === undefined || value === undefined) return readAttributes(any, depth + 1);
  const kind = VALUE_KIND.exec(name)?.[1];
  if (kind === 'array') return readValue(valuesOf(value), depth);
  if (kind === 'kvlist') return readAttributes(valuesOf(value), depth + 1, name);
  if (typeof value !== 'string' || value === '') return readValue(value, depth + Number(typeof value === 'object'));
  if (kind === 'int') return integerValue(value);
  if (kind === 'double' && !Number.isNaN(Number(value))) return doubleValue(Number(value));
  return kind === 'bytes' && /^[\w+/-]*=*$/.test(value) ? bytesValue(Buffer.from(value, 'base64')) : value;
}

/** A list of `{key, value}`, or an object of the same. */
export function readAttributes(sent: Json | undefined, depth = 1, name = 'attributes'): Attributes {
  const attributes: Attributes = {};
  if (isObject(sent)) {
    for (const [key, value] of Object.entries(sent)) setKey(attributes, key, readValue(value, depth));
    return attributes;
  }
  const list = sent ?? [];
  if (!Array.isArray(list)) throw wrongShape(name, list, 'a list of {key, value}');
  for (const [i, entry] of list.entries()) {
    // Protobuf's JSON leaves out an empty key and an empty value, so only a field in their place is a mistake.
    const isPair =
      isObject(entry) &&
      typeof (entry.key ?? '') !== 'object' &&
      ((entry.key !== undefined && entry.value !== undefined) ||
        Object.keys(entry).every((key) => /^(?:key|value)$/.test(key)));
    if (!isPair) throw wrongShape(`${name}[${i}]`, entry, '{key, value}');
    setKey(attributes, String(entry.key ?? ''), readValue(entry.value, depth));
  }
  return attributes;
}
