import { expect, test } from 'vitest';
import { linesOf } from './setup.ts';

test.each([
  ['Today is Tuesday.', 'Today is Wednesday.'],
  ['It is January 30 today.', 'It is February 1 today.'],
  ['Current date: 3 Jan', 'Current date: 4 Jan'],
  ['It is Tue, 3 March 2026 at 14:05 PM in Oslo.', 'It is Wed, 1 April 2026 at 9:15 AM in Oslo.'],
  ['Now = 2026-03-03T14:05:09.120Z', 'Now = 2026-03-04T01:00:00+01:00'],
])('"%s" reads the same on another day', (one, other) => {
  expect(linesOf(one)).toEqual(linesOf(other));
});

test('figures and rules about dates stay as they are', () => {
  const lines = ['Refund up to 2000 euros within 30 days.', 'Date: always in ISO form', 'The sale ends on 2026-03-01.'];
  expect(linesOf(`  ${lines.join('\r\n\r\n---\n')}`)).toEqual(lines);
});

test('a prompt of one line is read sentence by sentence', () => {
  expect(linesOf('You help Ada. Be brief!\n')).toEqual(['You help Ada.', 'Be brief!']);
});
