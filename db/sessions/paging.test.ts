import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery } from '../../lib/query/parse.ts';
import { parseSort } from '../../lib/query/sort.ts';
import { seeded } from '../../test/arbitraries.ts';
import { T0 } from '../../test/events.ts';
import { crowd } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';
import { sessionRows } from './paging.ts';

const TERMS = {
  'agent:a0': (i) => i % 3 === 0,
  'tag:late': (i) => i >= 90,
  '-outcome:success': (i) => i % 7 === 0,
  '-outcome:failure': (i) => i % 7 !== 0,
  'tokens:>5': (i) => i % 10 > 5,
  'tokens:<9': (i) => i % 10 < 9,
  'cost:>0': (i) => i % 4 !== 0 && i % 10 > 0,
  '(agent:a1 OR tokens:>7)': (i) => i % 3 === 1 || i % 10 > 7,
};

test('every way through the sessions gives the same pages, across ties and unknown values', async () => {
  const store = openStore();
  const records = crowd(120, (i) => ({
    timestamp: T0 - (i >> 1) * 1000,
    agent: `a${i % 3}`,
    outcome: i % 7 === 0 ? 'failure' : 'success',
    tags: [i >= 90 ? 'late' : 'early'],
    model_call: { model: i % 4 === 0 ? 'unpriced' : 'gpt-4o', tokens_in: i % 10, tokens_out: 0 },
  }));
  await store.records(...records);
  const { context } = await store.opened;
  const upTo = (max) => fc.integer({ min: 1, max });
  const thresholds = fc.record({
    ...{ fewForAPage: upTo(20), shortList: upTo(60), longList: upTo(120) },
    ...{ firstStretch: upTo(10), secondStretch: upTo(60), filteredStretch: upTo(60) },
  });
  const sorts = ['started', 'cost', 'tokens'].flatMap((field) => [field, `-${field}`]);
  const inOrder = new Map();
  for (const sort of sorts)
    inOrder.set(
      sort,
      (await store.list('', sort)).map(({ id }) => id),
    );

  const terms = fc.subarray(Object.keys(TERMS), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(terms, fc.constantFrom(...sorts), upTo(30), thresholds, async (terms, sort, limit, thresholds) => {
      const request = { query: parseQuery(terms.join(' ')), sort: parseSort(sort), limit, cursor: undefined };
      const ids = [];
      do {
        const { rows, nextCursor } = await sessionRows(context, 'default', request, thresholds);
        ids.push(...rows.map(({ id }) => id));
        request.cursor = nextCursor;
      } while (request.cursor);
      expect(ids).toEqual(inOrder.get(sort).filter((id) => terms.every((term) => TERMS[term](Number(id.slice(1))))));
    }),
    seeded(150),
  );
});
