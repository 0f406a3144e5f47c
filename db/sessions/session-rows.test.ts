import { expect, test } from 'vitest';
import { storedEvent } from '../../lib/events/stored.ts';
import { MAX_SESSION_EVENTS } from '../../lib/events/types.ts';
import { MAX_PACK_LENGTH } from '../../lib/pack/pack.ts';
import { digest } from '../../lib/session/digest.ts';
import { assembly, record } from '../../test/events.ts';
import { facetRowsOf } from './session-rows.ts';

const small = digest([storedEvent(record({ turn: 1, response: 'Done.' }))], assembly);
const isFull = (size) => facetRowsOf('default', { ...small, ...size }).some(({ field }) => field === 'full');

test('a session is full at either limit', () => {
  const counts = [MAX_SESSION_EVENTS - 1, MAX_SESSION_EVENTS];
  expect(counts.map((eventCount) => isFull({ eventCount }))).toEqual([false, true]);
  const lengths = [MAX_PACK_LENGTH - 1, MAX_PACK_LENGTH];
  expect(lengths.map((length) => isFull({ packed: 'x'.repeat(length) }))).toEqual([false, true]);
});
