import type { z } from 'zod';
import { countOf, formatCount } from '../figures.ts';
import { excerpt } from '../text.ts';

/* What is wrong with a request, as a sentence. Every message here, and a schema's own, goes on from a field's name. */

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
  record: 'a JSON object',
};

const listed = (words: readonly unknown[], type: 'conjunction' | 'disjunction') =>
  new Intl.ListFormat('en-GB', { type }).format(words.map(String));

function describeBound(origin: string, bound: number, side: 'least' | 'most', inclusive = true): string {
  if (origin === 'string' && side === 'least' && bound === 1) return 'is empty. Fill it in';
  if (origin === 'string') return `takes at ${side} ${countOf(bound, 'character')}`;
  if (origin === 'array') return `takes at ${side} ${countOf(bound, 'item')}`;
  const number = Number.isInteger(bound) ? formatCount(bound) : bound;
  return `takes a number ${inclusive ? `of at ${side}` : side === 'least' ? 'above' : 'below'} ${number}`;
}

/** Zod's message wherever a schema has none of its own. */
export const plainIssue: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type': {
      const takes = `takes ${KINDS[issue.expected] ?? issue.expected}`;
      return issue.input === undefined ? `is missing. It ${takes}` : takes;
    }
    case 'too_small':
      return describeBound(issue.origin, Number(issue.minimum), 'least', issue.inclusive);
    case 'too_big':
      return describeBound(issue.origin, Number(issue.maximum), 'most', issue.inclusive);
    case 'invalid_value':
      return `takes ${listed(issue.values, 'disjunction')}`;
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
      return `has no field "${excerpt(issue.keys[0] ?? '', 60)}". Its fields are ${listed(known, 'conjunction')}`;
    }
    default:
      return 'is not in a form that it takes. /api/openapi.json describes it';
  }
};

/** `whole` names the value itself, for an issue that is in none of its fields. */
export function describeIssue({ path, message }: z.core.$ZodIssue, whole: string): string {
  const field = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  return `${field.replace(/^\./, '') || whole} ${message}.`;
}
