import { type FieldName, quoted } from './fields.ts';

/* The pieces of a query's text that the parser, its advice and completion must all read alike. */

export const QUOTED = String.raw`["“](?:[^"”\\]|\\[^])*["”]`;
/** `agent`, `meta.plan` or `meta."my key"`. */
export const NAME = String.raw`[A-Za-z]\w*(?:\.(?:${QUOTED}|[^\s:"()]*))?`;

const ALL_QUOTED = new RegExp(`^${QUOTED}$`);
export const isQuoted = (text: string) => ALL_QUOTED.test(text);

/** The text inside quotes, or a text without any as it is. */
export const unquoted = (text: string) => (isQuoted(text) ? text.slice(1, -1).replace(/\\(["”\\])/g, '$1') : text);

/** `pattern` must be sticky. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function splitName(name: string): { head: string; key: string | null } {
  const [head = '', ...rest] = name.split('.');
  const key = rest.join('.');
  return { head, key: key === '' ? null : unquoted(key) };
}

/** What stands before the colon of a field term. */
export function writeName(field: FieldName, key: string | null = null): string {
  if (key === null) return field;
  return `${field}.${/^[^\s:"“()]+$/.test(key) ? key : quoted(key)}`;
}
