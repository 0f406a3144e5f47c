import { expect, test } from 'vitest';
import { assembly, record } from '../../test/events.ts';
import { MAX_SESSION_EVENTS } from '../model/events.ts';
import { MAX_PACK_LENGTH } from '../pack/pack.ts';
import { storedEvent } from '../pack/stored-event.ts';
import { assemble } from './assemble.ts';
import { digest } from './digest.ts';

const event = storedEvent(record({ turn: 1, response: 'Done.' }));

function isFull(count, packedLength) {
  const byId = new Map(Array.from({ length: count }, (_, i) => [i, event]));
  return digest(assemble([event], assembly), { byId, packedLength }).facets.some(({ field }) => field === 'full');
}

test('a session is full at either limit', () => {
  expect([MAX_SESSION_EVENTS - 1, MAX_SESSION_EVENTS].map((count) => isFull(count, 1))).toEqual([false, true]);
  expect([MAX_PACK_LENGTH - 1, MAX_PACK_LENGTH].map((length) => isFull(1, length))).toEqual([false, true]);
});
