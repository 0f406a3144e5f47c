import { expect, test } from 'vitest';
import { fieldTerms, parseQuery } from '../../lib/query/parse.ts';
import { queriesForIds } from './ids-query.ts';

test.each([1, 32, 1000])('many ids of %i characters are all found by queries that are accepted', (length) => {
  const ids = Array.from({ length: 500 }, (_, n) => `${n} "${'x'.repeat(length)}"`);
  const named = queriesForIds(ids).flatMap(({ q }) => fieldTerms(parseQuery(q)).map(({ value }) => value));
  expect(named).toEqual(ids);
});
