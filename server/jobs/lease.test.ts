import { expect, onTestFinished, test, vi } from 'vitest';
import { SECOND } from '../../lib/units.ts';
import { openNode } from '../../test/nodes.ts';
import { openStore } from '../../test/store.ts';
import { LEASE_MS, Lease } from './lease.ts';
import { repeat } from './schedule.ts';

test('a lease renews itself, and its work is told to stop when the store fails or hangs', async () => {
  const store = openStore();
  const a = openNode(store);
  const b = openNode(store);
  await a.store.jobs.clock();
  const renewals = vi.spyOn(store.writer, 'acquireLease');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  async function pass(ms) {
    for (let passed = 0; passed < ms; passed += SECOND) {
      store.advance(SECOND);
      await vi.advanceTimersByTimeAsync(SECOND);
      // The database takes real time.
      await Promise.all(renewals.mock.results.map(({ value }) => value));
    }
  }

  const first = await Lease.take(a, 'work');
  await pass(3 * LEASE_MS);
  expect([first.signal.aborted, await Lease.take(b, 'work')]).toEqual([false, undefined]);
  a.cutOff();
  await pass(5 * SECOND);
  expect(first.signal.aborted).toBe(true);
  a.cutOff(false);
  await pass(LEASE_MS);

  const slow = { store: b.store, stopping: b.stopping };
  const second = await Lease.take(slow, 'work');
  slow.store = { jobs: { acquireLease: () => new Promise(() => {}) } };
  await pass(LEASE_MS - 5 * SECOND);
  expect([second.signal.aborted, await Lease.take(a, 'work')]).toEqual([true, undefined]);
});

test('a job runs for every project, and neither a slow one nor a failing one holds up the others', async () => {
  const store = openStore();
  for (const project of ['slow', 'broken']) await Object.assign(store, { project }).records({ session_id: 's' });
  const node = openNode(store);
  const runs = { default: 0, slow: 0, broken: 0 };
  async function run({ stopping }, project) {
    runs[project]++;
    if (project === 'broken') throw new Error('No good');
    if (project === 'slow') await new Promise((resolve) => stopping.addEventListener('abort', resolve));
    else if (runs.default === 3) node.stop();
  }
  await repeat({ name: 'trying', everyMs: 1, run }, node);
  expect(runs).toMatchObject({ default: 3, slow: 1 });
  expect(node.logged[1]).toMatchObject({
    level: 'error',
    job: 'trying',
    project: 'broken',
    err: { message: 'No good' },
  });
});
