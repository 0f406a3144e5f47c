import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY, HOUR } from '../../lib/units.ts';
import { KEEP_REASONS } from '../../lib/vocabulary.ts';
import { chat, T0 } from '../../test/events.ts';
import { crowd, plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';
import { recountRollups } from '../lifecycle/recount.ts';
import { select } from '../sql/db.ts';
import { rollups } from '../sql/tables.ts';

test('rollups that are kept up through every kind of change are those that a recount gives', async () => {
  const store = openStore({ sampleRate: 0.2 });
  const { context } = await store.opened;
  const stored = async (db) =>
    (await db.all(select().from(rollups)))
      .map((row) => JSON.stringify({ ...row, amount: Math.round(row.amount * 1e6) }))
      .sort();
  const turn = (number, fields) => plain('n1', { turn: number, timestamp: T0 + number * HOUR, ...fields });
  const changes = [
    () =>
      store.records(
        ...crowd(130, (i) => ({
          timestamp: T0 - i * HOUR,
          tool_calls: [{ name: `t${i % 3}`, duration_ms: i, error: i % 20 === 0 && 'Down' }],
        })),
      ),
    () => store.records(turn(3, { tool_calls: [{ name: 'late', duration_ms: 5 }], model_call: { model: 'other' } })),
    () => store.records(turn(4, { tool_calls: [{ name: 'late', duration_ms: 9 }] })),
    () => store.records(turn(2, { tool_calls: [{ name: 'between' }] })),
    () => store.spans(chat({ id: 2 })),
    () => store.spans(chat({ id: 3, 'session.id': 'n2' })),
    () => store.writer.setPinned('default', 'n5', true),
    () => store.maintainAfter(2 * DAY),
    () => store.maintainAfter(100 * DAY),
    () => store.records(plain('n20', { turn: 2, tool_calls: [{ name: 'late' }] })),
    () => store.writer.restore('default', 'n40'),
    () => store.writer.reindex('default', { query: parseQuery('') }),
    () => store.writer.deleteSessions('default', parseQuery('tool:t1')),
  ];
  for (const change of changes) {
    await change();
    const kept = await stored(context.db);
    await context.backend.transaction((db) => recountRollups(db));
    expect(kept, String(change)).toEqual(await stored(context.db));

    const { tiers, keptFor } = await store.reader.storage('default');
    for (const reason of KEEP_REASONS)
      expect(keptFor[reason], reason).toBe((await store.stats(`kept:${reason}`)).sessions);
    const [[bytes]] = await context.db.run(sql`select cast(sum(bytes) as integer) from (select length(pack) as bytes
      from contents union all select length(pack) from parts union all select segment_length from sessions) stored`);
    expect(Object.values(tiers).reduce((sum, tier) => sum + tier.bytes, 0)).toBe(bytes);
  }
  expect(store.errors).toEqual([]);
});

test('in a large project, figures by tool and by model are those of its sessions', async () => {
  const store = openStore();
  await store.records(
    ...crowd(5100, (i) => ({
      timestamp: T0 - DAY,
      outcome: i % 7 ? 'success' : 'failure',
      model_call: [undefined, { tokens_in: 3 }, { model: 'a "b"', cost_usd: 1, duration_ms: 4 }, { model: 'null' }][
        i % 4
      ],
      tool_calls:
        i % 5
          ? []
          : [
              { name: 'read', duration_ms: i + 1 },
              { name: i % 3 ? 'read' : 'send', error: 'Down' },
            ],
    })),
    plain('n2', { turn: 2, timestamp: T0, model_call: { model: 'second', cost_usd: 2, tokens_in: 5 } }),
  );
  // `turns:>0` holds for every session, and keeps rollups from answering.
  const both = (figures) => Promise.all(['', 'turns:>0'].map((q) => figures(parseQuery(q))));
  const byKey = ({ groups }) => Object.fromEntries(groups.map((group) => [group.query, group]));
  for (const by of ['model', 'agent'].map((field) => parseGrouping(field))) {
    const [rolled, read] = await both((query) => store.reader.groups('default', { query, by, limit: 9 }));
    expect(byKey(rolled)).toEqual(byKey(read));
  }
  const [totals, summed] = await both((query) => store.reader.stats('default', query));
  expect([totals.costUsd, totals.tokens]).toEqual([summed.costUsd, summed.tokens]);

  const [rolled, read] = await both(async (query) => (await store.reader.toolFigures('default', query)).tools);
  const counts = ({ p50Ms, p95Ms, ...rest }) => rest;
  expect(rolled.map(counts)).toEqual(read.map(counts));
  for (const rank of ['p50Ms', 'p95Ms']) {
    expect(Math.abs(rolled[0][rank] / read[0][rank] - 1)).toBeLessThan(0.01);
    expect(rolled[1][rank]).toBeNull();
  }
});
