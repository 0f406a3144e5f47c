import { expect, test } from 'vitest';
import { parseQuery } from '../../lib/query/parse.ts';
import { queryForIds } from './ids-query.ts';

test('odd ids are quoted', () => {
  expect(queryForIds(['a', 'b "c"'])).toEqual({ q: 'id:a OR id:"b \\"c\\""', count: 2 });
});

test.each([1, 32, 1000])('many ids of %i characters still make a query that is accepted', (length) => {
  const { q, count } = queryForIds(Array(500).fill('x'.repeat(length)));
  expect(count).toBeGreaterThan(2);
  expect(() => parseQuery(q)).not.toThrow();
});
