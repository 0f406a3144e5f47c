import { expect, test } from 'vitest';
import { parseQuery } from '../../lib/query/parse.ts';
import { complete, fieldSuggestions, restOf, slotAt, valueSource, valueSuggestions } from './completion.ts';

/** `|` marks the caret. */
const at = (marked) => slotAt(marked.replace('|', ''), marked.indexOf('|'));
const labels = (suggestions) => suggestions.map(({ label }) => label);

test.each([
  ['|', { start: 0, end: 0, name: null, typed: '' }],
  ['cost:>1 |', { start: 8, end: 8, name: null, typed: '' }],
  ['(-out|)', { start: 2, end: 5, name: null, typed: 'out' }],
  ['agent:"my ag|', { start: 0, end: 12, name: 'agent', typed: 'my ag' }],
  ['meta.plan:p|ro refund', { start: 0, end: 13, name: 'meta.plan', typed: 'pro' }],
  ['meta."my key":p|', { name: 'meta."my key"', typed: 'p' }],
  ['"agent: a|"', { name: null }],
])('finds the term under the caret in %s', (marked, slot) => {
  expect(at(marked)).toMatchObject(slot);
});

test('offers fields that begin with the text first, and the keys in use', () => {
  expect(labels(fieldSuggestions(at('tool|'), []))).toEqual(['tool:', 'lastTool:', 'failedTool:']);
  expect(labels(fieldSuggestions(at('meta|'), []))).toEqual(['meta.']);
  expect(labels(fieldSuggestions(at('meta.|'), ['meta.plan', 'meta.a(b', 'score.x']))).toEqual([
    'meta.plan:',
    'meta."a(b":',
  ]);
  expect(labels(fieldSuggestions(at('duration|'), []))).toEqual(['latency:']);
});

test('offers every word of a field, the commonest first', () => {
  const offered = valueSuggestions(at('feedback:|'), [
    { key: null, sessions: 9 },
    { key: 'positive', sessions: 2 },
  ]);
  expect(offered.map(({ label, count }) => [label, count])).toEqual([
    ['positive', 2],
    ['negative', 0],
    ['unread', 0],
  ]);
});

test.each(['cost', 'latency', 'tokens', 'turns', 'started', 'score.x'])('offers valid bounds for %s', (name) => {
  const offered = valueSuggestions(at(`${name}:|`), undefined);
  expect(offered.length).toBeGreaterThan(2);
  for (const { term } of offered) expect(parseQuery(term).type).toBe('field');
  expect(valueSource(at(`${name}:|`))).toBeNull();
});

test('a completed value is quoted, and leaves the rest as written', () => {
  const slot = at('(-agent:my| OR x)');
  const [offer] = valueSuggestions(slot, [{ key: 'my "best" agent', sessions: 1 }]);
  expect(complete('(-agent:my OR x)', slot, offer).text).toBe('(-agent:"my \\"best\\" agent" OR x)');
});

test('values are counted within the other terms only where those narrow', () => {
  expect(restOf('outcome:failure -agent:', at('outcome:failure -agent:|'))).toBe('outcome:failure');
  expect(restOf('agent:a OR agent: x', at('agent:a OR agent:| x'))).toBe('');
  for (const text of ['(tag:a OR tag:b) agent:|', '(tag:a OR tag:b) (agent:a OR agent:|)'])
    expect(restOf(text.replace('|', ''), at(text))).toBe('(tag:a OR tag:b)');
});
