import { expect, test } from 'vitest';
import { SECOND } from '../../lib/units.ts';
import { plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

const key = (id, project = 'default') => ({ id, project, role: 'read', name: null, hash: id });

test('a lease has one holder until it ends or is released', async () => {
  const { writer, advance } = openStore();
  const ask = (holder) => writer.acquireLease('job', holder, 10 * SECOND);
  expect((await Promise.all(['a', 'a', 'a'].map(ask))).every(Boolean)).toBe(true);
  advance(9 * SECOND);
  await writer.releaseLease('job', 'b');
  expect([await ask('b'), await ask('a')]).toEqual([false, true]);
  advance(10 * SECOND);
  expect((await Promise.all(['b', 'c', 'd'].map(ask))).filter(Boolean)).toHaveLength(1);
  for (const holder of ['b', 'c', 'd']) await writer.releaseLease('job', holder);
  expect(await ask('a')).toBe(true);
});

test('of several swaps from the same document, one wins', async () => {
  const { writer, reader } = openStore();
  for (let round = 0; round < 2; round++) {
    const before = await reader.getDocument('p', 'note');
    const won = await Promise.all([0, 1, 2].map((n) => writer.swapDocument('p', 'note', before, { round, n })));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await reader.getDocument('p', 'note')).toEqual({ round, n: won.indexOf(true) });
  }
});

test('there is one first key, even after it is revoked', async () => {
  const { writer, reader } = openStore();
  const added = await Promise.all(['a', 'b'].map((id) => writer.addKey(key(id), { onlyFirst: true })));
  expect(added).toEqual([true, false]);
  await writer.revokeKey('a');
  expect(await writer.addKey(key('c'), { onlyFirst: true })).toBe(false);
  expect(await reader.listKeys()).toMatchObject([{ id: 'a', revokedAt: await reader.clock() }]);
});

test('a project is known by its sessions, keys, settings or documents', async () => {
  const store = openStore();
  store.project = 'sessions';
  await store.records(plain('s'));
  await store.writer.addKey(key('k', 'keys'));
  await store.writer.updateSettings('settings', { prices: [] });
  await store.writer.putDocument('documents', 'a note', 1);
  expect((await store.reader.listProjects()).sort()).toEqual(['default', 'documents', 'keys', 'sessions', 'settings']);
});
