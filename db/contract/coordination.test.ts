import { expect, test } from 'vitest';
import { AlertRule } from '../../lib/alerts/api.ts';
import { Judge } from '../../lib/api/settings.ts';
import { DEFAULT_SETTINGS } from '../../lib/default-settings.ts';
import { DAY, SECOND } from '../../lib/units.ts';
import { payForEmbeddings } from '../../server/topics/embedding-cap.ts';
import { openNode } from '../../test/nodes.ts';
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

const alert = (project) => ({
  project,
  name: 'a',
  rule: AlertRule.parse({ above: 1 }),
  webhookUrl: 'http://localhost/',
});

test.each([
  ['Job', [{ project: 'p', kind: 'judge', name: 'j' }], (n) => ({ cancellations: n })],
  ['Alert', ['p', 'a'], (n) => ({ firingSince: n })],
])('of several saves of the same %s, one wins', async (kind, name, change) => {
  const { writer } = openStore();
  await writer.addAlert(alert('p'));
  for (let round = 0; round < 2; round++) {
    const before = await writer[`get${kind}`](...name);
    const won = await Promise.all([0, 1, 2].map((n) => writer[`save${kind}`]({ ...before, ...change(n) })));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await writer[`get${kind}`](...name)).toEqual({
      ...before,
      ...change(won.indexOf(true)),
      version: before.version + 1,
    });
  }
});

test('an alert that was removed and added again is not overwritten with the old one', async () => {
  const { writer } = openStore();
  const old = await writer.addAlert(alert('p'));
  await writer.removeAlert('p', 'a');
  await writer.addAlert(alert('p'));
  expect(await writer.saveAlert(old)).toBe(false);
});

test('changes of settings and judges that are made at once all hold', async () => {
  const { writer } = openStore();
  const judge = (name) => Judge.parse({ name, rubric: 'Good?', model: 'openai:m', maxOutputTokens: 99 });
  await Promise.all([
    writer.putJudge('p', judge('a')),
    writer.updateSettings('p', { embeddingMaxUsd: 0.25 }),
    writer.countReceived('p', 5),
    writer.putJudge('p', judge('b')),
    writer.updateSettings('p', { embeddingModel: 'openai:e' }),
    writer.countReceived('p', 7),
  ]);
  expect(await writer.getSettings('p')).toEqual({
    ...DEFAULT_SETTINGS,
    judges: expect.arrayContaining([judge('a'), judge('b')]),
    embeddingMaxUsd: 0.25,
    embeddingModel: 'openai:e',
  });
  expect((await writer.storage('p')).receivedBytes).toBe(12);
});

test("spending on embeddings stays within the day's cap", async () => {
  const store = openStore();
  await store.writer.updateSettings('p', { embeddingMaxUsd: 1, prices: [{ model: 'e', input: 100_000, output: 0 }] });
  const spend = (at) =>
    payForEmbeddings(openNode(store, { now: () => at }), 'p', 'openai:e', ['four']).then(
      () => true,
      () => false,
    );
  expect((await Promise.all([0, 1, 2, 3].map(spend))).filter(Boolean)).toHaveLength(2);
  expect(await spend(DAY)).toBe(true);
});

test('there is one first key, even after it is revoked', async () => {
  const { writer, reader } = openStore();
  const added = await Promise.all(['a', 'b'].map((id) => writer.addKey(key(id), { onlyFirst: true })));
  expect(added).toEqual([true, false]);
  await writer.revokeKey('a');
  expect(await writer.addKey(key('c'), { onlyFirst: true })).toBe(false);
  expect(await reader.listKeys()).toMatchObject([{ id: 'a', revokedAt: await reader.clock() }]);
});

test('a project is known by its sessions, keys, settings or alerts', async () => {
  const store = openStore();
  store.project = 'sessions';
  await store.records(plain('s'));
  await store.writer.addKey(key('k', 'keys'));
  await store.writer.updateSettings('settings', { prices: [] });
  await store.writer.addAlert(alert('alerts'));
  expect((await store.reader.listProjects()).sort()).toEqual(['alerts', 'default', 'keys', 'sessions', 'settings']);
});
