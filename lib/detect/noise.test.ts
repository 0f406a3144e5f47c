import { expect, test } from 'vitest';
import { record, sessionOf } from '../../test/events.ts';
import { LoopWatch } from './loop-watch.ts';

const callsOf = (name, resultOf) => [1, 2, 3, 4].map((n) => ({ name, args: { q: 'x' }, result: resultOf(n) }));
const kindsIn = (calls) =>
  sessionOf(...calls.map((call, i) => record({ turn: i + 1, tool_calls: [call] }))).findings.map(({ kind }) => kind);

test.each([
  ['a time', (n) => `No results (as of 2026-01-01T10:00:0${n}Z)`],
  ['a duration', (n) => `3 failed, 9 passed in 0.4${n}s`],
  ['a request id', (n) => ({ hits: [], requestId: `req_${n}` })],
  ['a UUID', (n) => `Nothing found. Trace 0000000${n}-1111-2222-3333-444444444444`],
  ['their own id', (n) => ({ id: `srch_${n}`, as_of: n, call_count: n, hits: [] })],
  ['notes in brackets', (n) => `No results (call #${n}) [id 9f3a${n}] as of 10:0${n} (ts=170000000${n})`],
  ['a counter', (n) => JSON.stringify({ found: false, attempt: n })],
])('results that differ only in %s are a loop, though not to the circuit breaker', (_, resultOf) => {
  const calls = callsOf('search', resultOf);
  expect(kindsIn(calls)).toEqual(['loop']);
  const exact = new LoopWatch();
  expect(calls.filter((call) => exact.add(call))).toEqual([]);
});

test.each([
  ['a job is pending', 'get_job', () => ({ status: 'pending' })],
  ['a job is running, and tells the time', 'check_build', (n) => `Still running at 10:00:0${n}`],
  ['a payment is pending', 'get_payment', (n) => ({ status: 'pending', elapsed: n })],
  ['a stack is being made', 'describe_stack', (n) => ({ StackStatus: 'CREATE_IN_PROGRESS', RequestId: `r${n}` })],
  ['a job says so in prose', 'check_job', (n) => `Job 42 pending, ${n}s elapsed`],
  ['a time of day is the answer', 'next_slot', (n) => `The next is at 10:${n}0`],
  ['a figure moves', 'count_rows', (n) => ({ rows: n, took_ms: n })],
  ['the time is what was asked for', 'clock', (n) => `2026-01-01T10:00:0${n}Z`],
  ['each call makes a new id', 'new_id', (n) => ({ id: `0000000${n}-1111-2222-3333-444444444444` })],
])('it is no loop if %s', (_, name, resultOf) => {
  expect(kindsIn(callsOf(name, resultOf))).toEqual([]);
});

test('the very same answer about a booking is a loop, pending or not', () => {
  expect(kindsIn(callsOf('get_booking_status', () => ({ status: 'pending' })))).toEqual(['loop']);
});

test('the pauses between polls of a pending job are no loop either', () => {
  const pause = { name: 'sleep', args: { seconds: 5 }, result: 'ok' };
  expect(kindsIn(callsOf('get_job', () => 'queued').flatMap((poll) => [poll, pause]))).toEqual([]);
});
