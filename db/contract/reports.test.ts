import { expect, test } from 'vitest';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY, HOUR } from '../../lib/units.ts';
import { chat, T0 } from '../../test/events.ts';
import { openStore } from '../../test/store.ts';

const all = parseQuery('');

async function busyStore() {
  const store = openStore({ sampleRate: 0 });
  const records = Array.from({ length: 120 }, (_, i) => ({
    session_id: `s${i}`,
    turn: 1,
    timestamp: T0 - i * HOUR,
    model_call: { model: i % 3 ? 'gpt-4o' : 'house "7b"', tokens_in: 100 * i + 1, duration_ms: 50 * (i + 1) },
    tool_calls: [
      { name: 'read', args: { page: i }, duration_ms: i },
      { name: 'write', error: i % 10 === 0 && 'Disk full' },
    ],
    metadata: i % 2 ? { plan: ['free', 'pro'][(i % 4) >> 1] } : {},
  }));
  await store.records(...records);
  return store;
}

test('rollups agree with the sessions through idling, sampling, renaming and deleting', async () => {
  const store = await busyStore();
  const expectAgreement = async () => {
    const { total, buckets } = await store.reader.overview('default', {});
    const stats = await store.stats();
    expect(total).toMatchObject({
      sessions: stats.sessions,
      outcomes: stats.outcomes,
      tokens: stats.tokens,
      costUsd: expect.closeTo(stats.costUsd, 9),
    });
    expect(buckets.reduce((sum, { sessions }) => sum + sessions, 0)).toBe(stats.sessions);
    for (const rank of ['p50', 'p95', 'p99'])
      expect(Math.abs(total.latencyMs[rank] / stats.latencyMs[rank] - 1)).toBeLessThan(0.01);
    expect(total.costByModel).toEqual([
      { model: 'gpt-4o', costUsd: expect.closeTo(stats.costUsd, 9), costPartial: false },
      { model: 'house "7b"', costUsd: null, costPartial: true },
    ]);
  };
  const changes = [
    () => store.spans(chat({ id: 2 })),
    () => store.spans(chat({ id: 3, 'session.id': 's1' })),
    () => store.maintainAfter(DAY),
    () => store.writer.deleteSessions('default', parseQuery('failedTool:write')),
  ];
  for (const change of changes) {
    await change();
    await expectAgreement();
  }
  expect((await store.status()).tiers.dropped).toBeGreaterThan(90);
});

test.each(['model', 'lastTool', 'failedTool', 'meta.plan', 'latency', 'cost', 'kept', 'started', 'user'])(
  'each group by %s leads to exactly its sessions',
  async (by) => {
    const store = await busyStore();
    const { groups } = await store.reader.groups('default', { query: all, by: parseGrouping(by), limit: 50 });
    expect(groups.reduce((sum, { sessions }) => sum + sessions, 0)).toBeGreaterThanOrEqual(120);
    for (const { query, sessions } of groups) expect((await store.stats(query)).sessions, query).toBe(sessions);
    expect(await store.reader.keyedFields('default')).toEqual(['meta.plan']);
  },
);

test('tool calls page through once, and their figures outlive their content', async () => {
  const store = await busyStore();
  const listed = async (filter) => {
    const calls = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await store.reader.listToolCalls('default', {
        query: all,
        limit: 7,
        cursor: cursor || undefined,
        ...filter,
      });
      calls.push(...page.toolCalls);
      cursor = page.nextCursor;
    }
    return calls;
  };
  expect(new Set((await listed()).map(({ sessionId, name }) => sessionId + name)).size).toBe(240);
  expect(await listed({ failed: true })).toMatchObject(Array(12).fill({ name: 'write', error: 'Disk full', turn: 1 }));
  const figures = await store.reader.toolFigures('default', all);
  expect(figures.tools).toMatchObject([
    { name: 'read', calls: 120, failed: 0, p50Ms: 59, p95Ms: 113 },
    { name: 'write', failed: 12, p50Ms: null },
  ]);
  await store.maintainAfter(DAY);
  expect(await store.reader.toolFigures('default', all)).toEqual(figures);
  expect((await listed({ tool: 'read' })).slice(0, 2)).toMatchObject([{ args: '{"page":0}' }, { args: null }]);
  expect(await store.reader.storage('default')).toMatchObject({
    keptFor: { error: 12, slow: 7 },
    agents: [{ agent: null, sessions: 120, warmingUp: false }],
  });
});

test('changes name their sessions, until one is deleted', async () => {
  const store = openStore();
  const { revision } = await store.reader.changesSince('default', null);
  expect(await store.reader.changesSince('default', revision)).toBeNull();
  await store.records({ session_id: 's' });
  expect((await store.reader.changesSince('default', revision)).sessionIds).toEqual(['s']);
  await store.writer.deleteSession('default', 's');
  expect((await store.reader.changesSince('default', revision)).sessionIds).toBeNull();
});
