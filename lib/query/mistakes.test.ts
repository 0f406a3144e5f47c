import { expect, test } from 'vitest';
import { parseQuery, queryError } from './parse.ts';

function refusalOf(q) {
  try {
    parseQuery(q);
  } catch (error) {
    return error;
  }
}

test.each([
  ...['{{ }}', 'outcome:success ""', '🔥 💥', '*', '"*"', '-""', '-*', 'a OR ...', 'NOT (a OR "!")', 'a - b', '" "'],
])('%s has a term that cannot be searched', (q) => {
  expect(refusalOf(q)).toMatchObject({ code: 'invalid', message: expect.stringContaining('cannot be searched') });
});

test.each(['()', 'a ()', '-()', 'AND a', 'a AND AND b', 'a OR AND b', 'NOT'])('%s lacks a term', (q) => {
  expect(queryError(q)).toMatch(/term is missing/);
});

test.each([
  ['latency:>10 s', 'latency:>10s'],
  ['latency:>2 minutes refund', 'latency:>2m refund'],
  ['latency:>10sec', 'latency:>10s'],
  ['tokens:>10 k', 'tokens:>10k'],
  ['tokens:>10,000', 'tokens:>10000'],
  ['cost:>0,05', 'cost:>0.05'],
  ['cost:>5 cents', 'cost:>5e-2'],
  ['started:>7d', 'started:>-7d'],
  ['started:>-7 days', 'started:>-7d'],
  ['started:>2026-01-01 10:00', 'started:>2026-01-01T10:00'],
  ['cost>0.01', 'cost:>0.01'],
  ['cost > 0.01', 'cost:>0.01'],
  ['cost >=0.01', 'cost:>=0.01'],
  ['cost: >1', 'cost:>1'],
  ['cost:> 1', 'cost:>1'],
  ['cost:=>1', 'cost:>=1'],
  ['cost:>1 <5', 'cost:>1 cost:<5'],
  ['cost:1..5', '(cost:>=1 cost:<=5)'],
  ['cost:[1 TO 5]', '(cost:>=1 cost:<=5)'],
  ['score.helpful<0.5', 'score.helpful:<0.5'],
  ['meta.plan=pro', 'meta.plan:pro'],
  ['outcome=failure', 'outcome:failure'],
  ['-outcome == "failure"', '-outcome:failure'],
  ['outcome : failure', 'outcome:failure'],
  ['outcome is failure x', 'outcome:failure x'],
  ['outcome not in (failure, paused)', '-(outcome:failure OR outcome:paused)'],
  ['x latency over 10 seconds', 'x latency:>10s'],
  ['started:>-7d ago', 'started:>-7d'],
  ['outcome!=success', '-outcome:success'],
  ['outcome:!success', '-outcome:success'],
  ['outcome:-success', '-outcome:success'],
  ['agent:!=qa', '-agent:qa'],
  ['outcome:failure,paused', '(outcome:failure OR outcome:paused)'],
  ['outcome:failure|paused', '(outcome:failure OR outcome:paused)'],
  ['agent:(a OR b)', '(agent:a OR agent:b)'],
  ["agent:'qa'", 'agent:qa'],
  ["agent:'code helper' x", 'agent:"code helper" x'],
  ["'cache is stale'", '"cache is stale"'],
  ['a or b', 'a OR b'],
  ['a and b', 'a AND b'],
  ['outcome:failure and cost:>1 x', 'outcome:failure AND cost:>1 x'],
  ['not outcome:success', 'NOT outcome:success'],
  ['a || b', 'a OR b'],
  ['a|b', 'a OR b'],
  ['a && b', 'a AND b'],
  ['a & b', 'a AND b'],
  ['!x', '-x'],
  ['!(a b)', '-(a b)'],
  ['+outcome:failure', 'outcome:failure'],
  ['duration:>5s', 'latency:>5s'],
  ['duration>5s', 'latency:>5s'],
  ['status:failed', 'outcome:failure'],
  ['status=ok', 'outcome:success'],
  ['session:s-1', 'id:s-1'],
  ['user_id:u-7', 'user:u-7'],
  ['metadata.plan:pro', 'meta.plan:pro'],
  ['before:2026-01-01', 'started:<2026-01-01'],
])('%s is refused, and mends to %s', (q, mended) => {
  expect(refusalOf(q)).toMatchObject({ code: 'invalid', mended });
  expect(queryError(mended)).toBeNull();
});

test.each([
  ['duration:x', /Did you mean "latency"/],
  ['status:500', /Did you mean "outcome"/],
  ['error:timeout', /is:failed.*failedTool:\*.*quotes/],
  ['content:refund', /needs no field/],
  ['TypeError: x is undefined', /put it in quotes/],
  ['outcome:a,b', /It takes.*outcome:A OR outcome:B/],
  ['outcome!=x', /like outcome:failure/],
  ['model:*gpt*', /only at the end/],
  ['*fund', /only at the end/],
  ['started:2026-02-31', /takes a date/],
])('%s is refused with advice', (q, message) => {
  expect(queryError(q)).toMatch(message);
});

test.each([
  'gift card balance is not enough',
  'read the terms and conditions',
  'rm -rf',
  'model is overloaded',
  'the cost is too high',
  'status=500',
  'https://example.com/a?cost=1&&b=*c|d',
  'user:auth0|123',
  'cost:>1 days',
  'turns:>5 429',
  "No module named 'yaml'",
  '"a or b" "cost>1" agent:"\'qa\'"',
  'R&D',
  'meta.a=b:c',
])('%s is no mistake', (q) => {
  expect(queryError(q)).toBeNull();
});
