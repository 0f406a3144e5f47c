import { expect, test } from 'vitest';
import { ReadQueue } from './read-queue.ts';

test('a read waits its turn, and one that stalls gives its place up', async () => {
  const queue = new ReadQueue(1, 10);
  const started = [];
  const stalled = queue.run(() => new Promise(() => started.push('first')));
  const next = queue.run(async () => started.push('second'));
  expect(started).toEqual(['first']);
  await expect(stalled).rejects.toMatchObject({ code: 'unavailable' });
  await next;
  await queue.run(async () => started.push('third'));
  expect(started).toEqual(['first', 'second', 'third']);
});
