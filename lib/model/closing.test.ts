import { expect, test } from 'vitest';
import { record, sessionOf } from '../../test/events.ts';

function outcomeAfter(...later) {
  const first = { input: 'Change my address.', response: 'I was unable to change it. Shall I try something?' };
  const turns = [first, ...later.map((input) => ({ input, response: 'Of course.' }))];
  return sessionOf(...turns.map((turn, i) => record({ turn: i + 1, ...turn }))).outcome;
}

test.each([
  ['ok thanks'],
  ['No, thanks anyway.', 'Bye!'],
  ['👍'],
  ['Danke'],
  ['No worries, appreciate it.', "That's okay, thanks for letting me know"],
  ["ok, I'll call them instead"],
])('a give-up stays one after "%s"', (...later) => {
  expect(outcomeAfter(...later)).toBe('abandoned');
});

test.each(['Thanks. Now cancel my order.', 'Is that it?', 'Yes please', "I'll take the blue one"])(
  '"%s" goes on with the conversation',
  (input) => {
    expect(outcomeAfter(input)).toBe('success');
  },
);
