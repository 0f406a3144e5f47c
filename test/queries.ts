import fc from 'fast-check';
import { queryError } from '../lib/query/parse.ts';
import { fieldTerm } from '../lib/query/write.ts';

/** Keys and values made of everything that has a meaning in a query. */
export const awkwardText = fc
  .array(fc.constantFrom(...'a1"“”\'\\*():.,-!=<>/|& \n', 'OR', 'é', '😀', '10k'), { maxLength: 5 })
  .map((pieces) => pieces.join(''));

const term = fc.oneof(
  fc.constantFrom('refund', 'stal*', '"a b"', 'or', 'and', 'not', 's', 'cost', '"OR"', 'a/b', "it's", "'x", '9'),
  fc.constantFrom(
    'outcome:failure',
    'OUTCOME:Paused',
    'finding:loop',
    'finding:budget',
    'finding:*',
    'model:gpt*',
    'agent:"my a"*',
  ),
  fc.constantFrom('cost:p90', 'cost:<=0.008', 'cost:>1', 'cost:0.5', 'latency:>10', 'latency:<"2 s"', 'score.x:1'),
  fc.constantFrom('started:>-7d', 'started:<=2026-12-29', 'started:2026-01-01', 'started:<2026-01-01T09:30:15.5Z'),
  fc.tuple(awkwardText, awkwardText).map(([value, key]) => fieldTerm('meta', value, key)),
);

const { sequence } = fc.letrec((tie) => ({
  sequence: fc
    .array(fc.tuple(fc.constantFrom(' ', ' ', ' ', ' AND ', ' OR '), tie('part')), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.flat().slice(1).join('')),
  part: fc.oneof(
    { maxDepth: 2 },
    { weight: 5, arbitrary: term },
    tie('sequence').map((text) => `(${text})`),
    fc.tuple(fc.constantFrom('-', 'NOT '), term).map((pieces) => pieces.join('')),
    tie('sequence').map((text) => `-(${text})`),
  ),
}));

/** Queries that parse, as people type them. */
export const typedQuery = sequence.filter((text) => queryError(text) === null);

/** A parsed query without its places in the text. */
export const meaningOf = (query) =>
  JSON.parse(JSON.stringify(query, (key, value) => (key === 'start' || key === 'end' ? undefined : value)));
