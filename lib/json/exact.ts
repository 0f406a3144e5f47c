import { tokensOf } from './tokens.ts';

/* JSON as it was written. JSON.parse respells numbers, moves keys that are integers, and keeps one of two equal keys. */

export class Numeral {
  constructor(readonly text: string) {}
}

export class Fields {
  constructor(readonly entries: [string, Exact][]) {}
}

export type Exact = null | boolean | string | Numeral | Exact[] | Fields;

/** `text` must be JSON that `parseJson` accepts: nothing is checked here. */
export function parseExact(text: string): Exact {
  const tokens = tokensOf(text);
  /** Undefined at the end of an array or object. */
  function next(): Exact | undefined {
    const word = tokens.next().value?.token;
    if (word === undefined || word === ']' || word === '}') return undefined;
    if (word === '[') {
      const items: Exact[] = [];
      for (let item = next(); item !== undefined; item = next()) items.push(item);
      return items;
    }
    if (word === '{') {
      const entries: Fields['entries'] = [];
      for (let key = next(); typeof key === 'string'; key = next()) entries.push([key, next() ?? null]);
      return new Fields(entries);
    }
    return /^["tfn]/.test(word) ? JSON.parse(word) : new Numeral(word);
  }
  return next() ?? null;
}

/** Like JSON.stringify, with no spaces. */
export function printExact(value: Exact): string {
  if (value instanceof Numeral) return value.text;
  if (Array.isArray(value)) return `[${value.map(printExact).join(',')}]`;
  if (!(value instanceof Fields)) return JSON.stringify(value);
  return `{${value.entries.map(([key, member]) => `${JSON.stringify(key)}:${printExact(member)}`).join(',')}}`;
}
