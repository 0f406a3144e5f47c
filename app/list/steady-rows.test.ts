import { expect, test } from 'vitest';
import { rowsOf, steadyRows } from './steady-rows.ts';

/** Each digit is a session that costs that many dollars. */
const sessionsOf = (digits: string) => [...digits].map((id) => ({ id, costUsd: Number(id) }));

test.each([
  ['an arrival on top is counted', '753', '9753', true, '7 5 3', 1, false],
  ['an arrival in the middle is counted', '753', '7653', true, '7 5 3', 1, false],
  ['the next page is added', '75', '7531', false, '7 5 3 1', 0, false],
  ['a deleted session keeps its place', '753', '73', true, '7 (5) 3', 0, false],
  ['a deleted last row is known by what follows it', '753', '752', false, '7 5 (3) 2', 0, false],
  ['rows pushed past the loaded pages stay', '753', '987', false, '7 5 3', 2, true],
  ['rows stay when every one is pushed out', '321', '987', false, '3 2 1', 3, true],
  ['a list whose rows have all gone starts anew', '987', '321', false, '3 2 1', 0, false],
])('%s', (_case, shown, listed, complete, expected, arrivals, pushedOut) => {
  const listing = { sessions: sessionsOf(listed), sort: '-cost', complete };
  const { rows, ...rest } = steadyRows(rowsOf({ sessions: sessionsOf(shown) }), listing);
  expect(rows.map(({ session, gone }) => (gone ? `(${session.id})` : session.id)).join(' ')).toBe(expected);
  expect(rest).toEqual({ arrivals, pushedOut });
});
