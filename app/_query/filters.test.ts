import fc from 'fast-check';
import { expect, test } from 'vitest';
import { termsOf } from '../../lib/query/edit.ts';
import { fieldTerms, parseQuery } from '../../lib/query/parse.ts';
import { seeded } from '../../test/arbitraries.ts';
import { meaningOf, typedQuery } from '../../test/queries.ts';
import { besideChoice, boundsOf, chosenWords, limitOn, SIDES, toggleWord, withBounds, withRange } from './filters.ts';

test('chips add and remove words, leaving other terms as written', () => {
  const one = toggleWord('agent:"my agent" AND -tool:search', 'outcome', 'failure');
  const two = toggleWord(one, 'outcome', 'paused');
  expect(two).toBe('agent:"my agent" AND -tool:search (outcome:failure OR outcome:paused)');
  expect(chosenWords(two, 'outcome')).toEqual(['failure', 'paused']);
  expect(toggleWord(two, 'outcome', 'paused')).toBe(one);
  expect(toggleWord('outcome:failure', 'outcome', 'failure')).toBe('');
  expect(toggleWord('(a b) OR c', 'outcome', 'failure')).toBe('((a b) OR c) outcome:failure');
  expect(toggleWord('(a OR c)', 'outcome', 'failure')).toBe('(a OR c) outcome:failure');
});

test('a chip keeps a typed AND', () => {
  const both = 'finding:loop finding:budget';
  const three = toggleWord(both, 'finding', 'invented_id');
  expect(three).toBe(`${both} finding:invented_id`);
  expect(toggleWord(three, 'finding', 'loop')).toBe('finding:budget finding:invented_id');
  expect([besideChoice(both, 'finding'), besideChoice('x finding:loop', 'finding')]).toEqual([both, 'x']);
});

test('chips do not claim negated terms, mixed alternatives or *', () => {
  const q = '-outcome:success (outcome:failure OR latency:>p90) outcome:*';
  expect([chosenWords(q, 'outcome'), besideChoice(q, 'outcome')]).toEqual([[], q]);
});

test('a query that cannot be read is left alone', () => {
  const q = 'outcome:failure (';
  expect([chosenWords(q, 'outcome'), toggleWord(q, 'outcome', 'paused')]).toEqual([[], q]);
});

test.each([
  ['cost:>1 x cost:<=5', { to: '9' }, 'cost:>1 x cost:<=9'],
  ['cost:p90', { to: '9' }, 'cost:p90 cost:<9'],
  ['cost:0.5', { from: '' }, 'cost:<=0.5'],
  ['(cost:<1 OR cost:>5) cost:*', { from: '2', to: '' }, '(cost:<1 OR cost:>5) cost:* cost:>=2'],
])('%s with the bounds %o', (q, edits, expected) => {
  expect(withBounds(q, 'cost', edits)).toBe(expected);
});

test('no control changes a term that it did not set', () => {
  const isAbout = (field, term) => fieldTerms(term).some((each) => each.field === field);
  const expectKept = (before, after, isOwn) => {
    const others = termsOf(before).filter((term) => !isOwn(term));
    // What is left may be one pair of brackets, whose terms then count as the query's own.
    const found = meaningOf([parseQuery(after), ...termsOf(after)]);
    expect(found, `${before} became ${after}`).toEqual(expect.arrayContaining(meaningOf(others)));
  };
  const figure = fc.constantFrom(['cost', '2'], ['latency', '5s'], ['started', '-1h']);
  fc.assert(
    fc.property(typedQuery, figure, fc.constantFrom(...SIDES), (q, [field, value], side) => {
      expect(withBounds(q, field, {})).toBe(q);
      const isBound = (term) => boundsOf(q, field).some(({ start }) => start === term.start && term.type === 'field');
      expectKept(q, withBounds(q, field, { [side]: value }), (term) => isBound(term) && limitOn(side, term));
      expectKept(q, withRange(q, field, { from: value, to: '' }), isBound);
      const chosen = chosenWords(q, 'finding').length > 0;
      expectKept(q, toggleWord(q, 'finding', 'loop'), (term) => chosen && isAbout('finding', term));
    }),
    seeded(300),
  );
});
