/* JSON as it was written. JSON.parse respells numbers, moves keys that are integers, and keeps one of two equal keys. */

export class Numeral {
  constructor(readonly text: string) {}
}

export class Fields {
  constructor(readonly entries: [string, Exact][]) {}
}

export type Exact = null | boolean | string | Numeral | Exact[] | Fields;

const BACKSLASH = 92;

/** The position after the string whose opening quote is at `start`. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text.charCodeAt(at - slashes - 1) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** `text` must be JSON that `parseJson` accepts: nothing is checked here. */
export function parseExact(text: string): Exact {
  const token = /["[\]{}]|[-+.\w]+/g;
  /** Undefined at the end of an array or object. */
  function next(): Exact | undefined {
    const match = token.exec(text);
    if (!match || match[0] === ']' || match[0] === '}') return undefined;
    const [word] = match;
    if (word === '"') {
      token.lastIndex = endOfString(text, match.index);
      return JSON.parse(text.slice(match.index, token.lastIndex));
    }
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
    return /^[tfn]/.test(word) ? JSON.parse(word) : new Numeral(word);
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
