export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: Json | undefined): JsonObject | undefined {
  return isObject(value) ? value : undefined;
}

export function asArray(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** A non-empty string; a number stands for its digits. */
export function asText(value: Json | undefined): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** A finite number, which may come as a string. */
export function asNumber(value: Json | undefined): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** A count, a duration or a cost: never negative, and small enough that sums stay exact. */
export function asAmount(value: Json | undefined): number | undefined {
  const number = asNumber(value);
  return number !== undefined && number >= 0 && number < 1e12 ? number : undefined;
}

/** Any value as text for people: a string as it is, the rest as JSON. */
export function displayText(value: Json | undefined): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Like String(), which throws on an object that has a "toString" key. */
export function stringOf(value: Json | undefined): string {
  return displayText(value) ?? '';
}

/** Assignment that treats `__proto__` as the ordinary key it is in JSON. */
export function setKey(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Rewrites every string. Parts in which nothing changed are shared with the original. */
export function mapStrings(value: Json, rewrite: (text: string, key: string) => string, key = ''): Json {
  if (typeof value === 'string') return rewrite(value, key);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => mapStrings(item, rewrite, key));
    return items.some((item, i) => item !== value[i]) ? items : value;
  }
  let copy: JsonObject | undefined;
  for (const name in value) {
    const before = value[name] as Json;
    if (typeof before !== 'string' && typeof before !== 'object') continue;
    const after = typeof before === 'string' ? rewrite(before, name) : mapStrings(before, rewrite, name);
    if (after === before) continue;
    copy ??= { ...value };
    setKey(copy, name, after);
  }
  return copy ?? value;
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const fields = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${fields.join(',')}}`;
}
