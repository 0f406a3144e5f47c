import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/arbitraries.ts';
import { awkwardText, meaningOf, typedQuery } from '../../test/queries.ts';
import { narrowQuery, termsOf } from './edit.ts';
import { parseQuery } from './parse.ts';
import { fieldTerm, printQuery } from './write.ts';

test('printing a parsed query and parsing it again changes nothing', () => {
  fc.assert(
    fc.property(typedQuery, (q) => {
      const query = parseQuery(q);
      expect(meaningOf(parseQuery(printQuery(query)))).toEqual(meaningOf(query));
    }),
    seeded(500),
  );
});

test('a field term reads back as its key and value', () => {
  fc.assert(
    fc.property(fc.constantFrom('meta', 'score', 'judge'), awkwardText, awkwardText, (field, key, text) => {
      expect(parseQuery(fieldTerm(field, text, key))).toMatchObject({ field, key, operand: { type: 'text', text } });
    }),
    seeded(1000),
  );
});

test('narrowing adds its term and keeps the others', () => {
  fc.assert(
    fc.property(typedQuery, awkwardText, (q, value) => {
      const term = fieldTerm('agent', value);
      expect(meaningOf(termsOf(narrowQuery(q, term)))).toEqual(meaningOf([...termsOf(q), parseQuery(term)]));
    }),
    seeded(500),
  );
});

test.each([
  ['', 'agent:a', 'agent:a'],
  ['cost:>1 OR turns:>9', '-agent:*', '(cost:>1 OR turns:>9) -agent:*'],
  ['a AND b', 'c OR d', 'a AND b (c OR d)'],
  ['agent:a refund', 'agent:a', 'agent:a refund'],
  ['is not', 'agent:a', '"is" "not" agent:a'],
  ['latency:>p90', 'started:>-2d started:<-1d', 'latency:>p90 (started:>-2d started:<-1d)'],
  ['latency:>p90', 'started:>-2d', 'latency:>p90 (started:>-2d started:*)'],
  ['a OR', 'agent:a', 'a OR'],
])('%s narrowed by %s', (q, addition, narrowed) => {
  expect(narrowQuery(q, addition)).toBe(narrowed);
});
