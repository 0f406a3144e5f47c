import { decodeJson, tryParseJson } from '../json/parse.ts';
import { asArray, asText, isObject, type Json, type JsonObject, setKey } from '../json/values.ts';
import type { Attributes } from '../model/events.ts';

export function firstText(attributes: Attributes, keys: readonly string[]): string | undefined {
  for (const key of keys) {
    const text = asText(attributes[key]);
    if (text !== undefined) return text;
  }
  return undefined;
}

/** The attributes under `prefix`, without it. */
export function withPrefix(attributes: Attributes, prefix: string): JsonObject | undefined {
  let found: JsonObject | undefined;
  for (const key in attributes) {
    if (!key.startsWith(prefix)) continue;
    found ??= {};
    setKey(found, key.slice(prefix.length), attributes[key] ?? null);
  }
  return found;
}

/** A tool's arguments or result, which attributes hold as JSON even when it is one string. */
export function readPayload(value: Json | undefined): Json | undefined {
  return typeof value === 'string' && value.startsWith('"') ? (tryParseJson(value) ?? value) : decodeJson(value);
}

/** A list, the JSON of one, or words between commas. */
export function readTags(value: Json | undefined): string[] | undefined {
  const list = decodeJson(value);
  if (typeof list === 'string') return list.split(',').flatMap((tag) => tag.trim() || []);
  return Array.isArray(list) ? list.flatMap((tag) => asText(tag) ?? []) : undefined;
}

export function firstValue(attributes: Attributes, keys: readonly string[]): Json | undefined {
  for (const key of keys) {
    const value = attributes[key];
    if (value !== undefined && value !== null) return value;
  }
  return undefined;
}

const MAX_INDEXED_DEPTH = 20;

/** Objects whose keys are all numbers become arrays, in that order and without gaps. */
function withArrays(value: Json): Json {
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, withArrays(item)] as const);
  const isList = entries.length > 0 && entries.every(([key]) => /^\d+$/.test(key));
  return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Flattened attributes such as `prefix.0.a.b`, as a list of nested objects. */
export function readIndexed(attributes: Attributes, prefix: string): JsonObject[] {
  const root: JsonObject = {};
  const made = new Set<JsonObject>();
  const opening = `${prefix}.`;
  for (const key in attributes) {
    if (!key.startsWith(opening) || !/\d/.test(key.charAt(opening.length))) continue;
    const path = key.slice(opening.length).split('.', MAX_INDEXED_DEPTH);
    const leaf = path.pop() ?? '';
    let parent = root;
    for (const name of path) {
      const child = Object.hasOwn(parent, name) ? parent[name] : undefined;
      // A copy, so that nothing is ever written into the event's own values.
      const next = isObject(child) ? (made.has(child) ? child : { ...child }) : {};
      made.add(next);
      setKey(parent, name, next);
      parent = next;
    }
    setKey(parent, leaf, attributes[key] ?? null);
  }
  return asArray(withArrays(root)).filter(isObject);
}
