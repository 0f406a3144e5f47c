import { expect, test } from 'vitest';
import { neighboursOf } from './neighbours.ts';

const listOf = (ids) => [...ids].map((id) => ({ id, href: id }));

test.each([
  ['is listed', 'abcde', '', 'b', 'd'],
  ['has left the list', 'abde', 'abcde', 'b', 'd'],
  ['has left with its neighbours, as another arrived', 'xae', 'abcde', 'a', 'e'],
  ['was the last', 'xab', 'abc', 'b', undefined],
  ['was the first', 'xde', 'cde', 'x', 'd'],
  ['was never seen in the list', 'ab', '', undefined, 'a'],
])('the neighbours of a session that %s', (_, now, earlier, previous, next) => {
  const found = neighboursOf('c', listOf(now), listOf(earlier));
  expect([found.previous?.id, found.next?.id]).toEqual([previous, next]);
});
