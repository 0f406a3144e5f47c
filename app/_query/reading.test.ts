import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery, queryError } from '../../lib/query/parse.ts';
import { seeded } from '../../test/arbitraries.ts';
import { awkwardText, typedQuery } from '../../test/queries.ts';
import { mendedQuery, phraseQuery } from './offers.ts';
import { describeQuery } from './reading.ts';

test.each([
  ['', 'All sessions'],
  ['rm -rf', 'Sessions with the word “rm” and without the word “rf”'],
  ['exit code -9', 'Sessions with the word “exit” and “code” and without the word “9”'],
  ['"rm -rf" refund*', 'Sessions with the phrase “rm -rf” and the word “refund…”'],
  ['latency:>10 cost:<=.5', 'Sessions with latency over 10 ms and cost at most $0.5'],
  [
    'started:-7d (tool:* OR turns:p90)',
    'Sessions with a start in the last 7d and (with a call of any tool or turns at least P90)',
  ],
  ['-(tag:a meta.k:v)', 'Sessions without tag “a” or without metadata “k” set to “v”'],
  ['active:<=2026-12-29', 'Sessions with activity on or before 2026-12-29 (UTC)'],
  ['started:<=2026-12-29', 'Sessions with a start on or before 2026-12-29 (UTC)'],
])('%s is read as: %s', (q, reading) => {
  expect(describeQuery(parseQuery(q))).toBe(reading);
});

test.each([
  ['rm -rf', '"rm -rf"'],
  ['-rf', '"-rf"'],
  ['outcome:failure exit code -9 cost:>1', 'outcome:failure "exit code -9" cost:>1'],
  ['TypeError: f() is "undefined"', '"TypeError: f() is \\"undefined\\""'],
  ['404 NOT FOUND', '"404 NOT FOUND"'],
  ['localhost:3000/a', '"localhost:3000/a"'],
  ['user:42:cart', '"user:42:cart"'],
  ['refund', undefined],
  ['"rm -rf" agent:"a b"', undefined],
  ['a OR b', undefined],
  ['(outcome:failure OR started:>2026-01-01T10:00)', undefined],
  ['{{ }}', undefined],
])('the phrase offered for %s is %s', (text, phrase) => {
  expect(phraseQuery(text)).toBe(phrase);
});

test('several mistakes are mended at once', () => {
  expect(mendedQuery('status=failed or cost > 1')).toBe('outcome:failure OR cost:>1');
  expect(mendedQuery('cost:>1')).toBeUndefined();
});

test('whatever is typed, what is offered can be run', () => {
  fc.assert(
    fc.property(typedQuery, awkwardText, (q, more) => {
      expect(describeQuery(parseQuery(q))).toMatch(/^Sessions \(*with/);
      for (const text of [more, `${q} ${more}`, more + q])
        for (const offer of [mendedQuery(text), phraseQuery(text)]) expect(queryError(offer ?? '')).toBeNull();
    }),
    seeded(200),
  );
});
