import { createContext, use, useMemo } from 'react';
import { withoutColours } from '../../lib/error-text.ts';
import type { Highlighter } from '../../lib/query/highlight.ts';
import { decodeJson, entriesOf, isContainer, scalarText } from './json.ts';

/** What the reader is searching for. Folded content that holds it shows it. */
export const Sought = createContext<Highlighter | undefined>(undefined);

/** A key is read with its value, as the tree shows them. */
export function holdsMatch(sent: unknown, sought: Highlighter, key = ''): boolean {
  const value = decodeJson(sent);
  const holds = (text: string) => sought(text, 1).length > 0;
  if (!isContainer(value)) {
    const isAbsent = key === '' && (value === null || value === undefined);
    return !isAbsent && holds(`${key}: ${withoutColours(scalarText(value))}`);
  }
  if (holds(key)) return true;
  return entriesOf(value).some(([name, member]) => holdsMatch(member, sought, Array.isArray(value) ? '' : name));
}

export function useHoldsMatch(value: unknown): boolean {
  const sought = use(Sought);
  return useMemo(() => sought !== undefined && holdsMatch(value, sought), [value, sought]);
}
