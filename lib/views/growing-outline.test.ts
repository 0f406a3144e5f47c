import { expect, test } from 'vitest';
import { record, sessionOf } from '../../test/events.ts';
import { GrowingOutline } from './growing-outline.ts';

const turns = (count, changed) =>
  Array.from({ length: count }, (_, i) =>
    record({ id: `r${i}`, turn: i + 1, response: i + 1 === changed ? 'new' : 'ok' }),
  );

/** Each answer comes from a server that has not seen the session before. */
const ask = (events, since) => new GrowingOutline().of(sessionOf(...events), since);

test.each([
  ['nothing changed', turns(100), 101, 0],
  ['a turn was added', turns(101), 101, 1],
  ['the last turn changed', turns(100, 100), 100, 1],
  ['an earlier turn changed', turns(100, 90), 85, 16],
  ['the first turn changed', turns(100, 1), 1, 100],
  ['turns left', turns(97), 97, 1],
])('the outline since a version, where %s', (_, events, from, count) => {
  const before = ask(turns(100));
  const after = ask(events, before.version);
  expect([after.from, after.turns.length]).toEqual([from, count]);
  expect([...before.turns.slice(0, from - 1), ...after.turns]).toEqual(ask(events).turns);
});

test.each(['', 'x', '2.wrong', '9.undefined', '-1.undefined'])('the version "%s" gives the whole outline', (since) => {
  expect(ask(turns(3), since)).toEqual(ask(turns(3)));
});
