import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { sumOf } from '../../lib/collections.ts';
import { DAY, SECOND } from '../../lib/units.ts';
import { agentSpans, deliveries, seeded } from '../../test/arbitraries.ts';
import { segmentsIn } from '../../test/folders.ts';
import { crowd } from '../../test/records.ts';
import { openStore, POSTGRES } from '../../test/store.ts';

function servers(policy) {
  const first = openStore(policy);
  return [first, openStore(policy, first.dataDir), openStore(policy, first.dataDir)];
}

describe.runIf(POSTGRES)('several servers on one database', () => {
  test('spans that reach different servers at the same moment give the same sessions', async () => {
    const all = servers({ sampleRate: 1 });
    let projects = 0;
    const received = async (batches) => {
      const project = `p${projects++}`;
      await Promise.all(
        all.map(async (server, n) => {
          server.project = project;
          for (const batch of batches.filter((_, i) => i % all.length === n)) await server.spans(...batch);
        }),
      );
      const exports = [];
      for (const id of await all[0].ids()) exports.push(await all[0].exported(id));
      return [exports, (await all[0].status()).tiers, (await all[0].reader.overview(project, {})).total.tokens];
    };
    const cases = agentSpans().chain((spans) => fc.tuple(fc.constant(spans), deliveries(spans)));
    await fc.assert(
      fc.asyncProperty(cases, async ([spans, batches]) => {
        expect(await received(batches)).toEqual(await received([spans]));
      }),
      seeded(20),
    );
    expect(all.flatMap(({ errors }) => errors)).toEqual([]);
  });

  test('servers that start together on a backlog do not take each other for crashes', async () => {
    const first = openStore();
    await first.append(crowd(300).map((record) => readTurnRecord(record)));
    const all = Array.from({ length: 4 }, () => openStore({}, first.dataDir));
    await Promise.all(all.map(({ opened }) => opened));
    await Promise.all(all.map(({ writer }) => writer.catchUp()));
    expect([(await first.status()).sessions, all.flatMap(({ errors }) => errors)]).toEqual([300, []]);
  });

  test('each session has one builder, and the others take over from one that falls silent', async () => {
    const all = servers();
    const buildOn = async (server) => (await server.writer.buildSome()).chunks;
    for (let round = 0; round < 2; round++) {
      for (const server of all) await buildOn(server);
      for (const server of all) server.advance(SECOND);
    }
    await all[0].append(crowd(90).map((record) => readTurnRecord(record)));
    const shares = [await buildOn(all[0]), await buildOn(all[1]), await buildOn(all[0])];
    expect([shares[0] > 10, shares[1] > 10, shares[2]]).toEqual([true, true, 0]);
    expect((await all[0].status()).backlog).toBe(90 - shares[0] - shares[1]);
    all[0].advance(5 * SECOND);
    await buildOn(all[0]);
    expect(await all[0].status()).toMatchObject({ backlog: 0, sessions: 90 });
  });

  test('verdicts and archiving are shared out, and none is done twice', async () => {
    const all = servers({ sampleRate: 0.5 });
    await all[0].records(...crowd(400));
    const reports = await Promise.all(all.map((server) => server.maintainAfter(8 * DAY)));
    const [kept, dropped, archived] = ['kept', 'dropped', 'archived'].map((n) => sumOf(reports, (report) => report[n]));
    expect([kept + dropped, archived]).toEqual([400, kept]);
    expect((await all[1].status()).tiers).toEqual({ held: 0, hot: 0, cold: kept, dropped });
    expect([segmentsIn(all[0].dataDir).length > 0, all.flatMap(({ errors }) => errors)]).toEqual([true, []]);
  });

  test('without an archive that all servers share, nothing goes cold', async () => {
    const store = openStore({ sampleRate: 1 }, undefined, { archiveUrl: undefined });
    await store.records(...crowd(1));
    expect(await store.maintainAfter(100 * DAY)).toMatchObject({ kept: 1, archived: 0 });
  });

  test('a database from a newer version is refused', async () => {
    const store = openStore();
    await (await store.opened).context.db.connection.query({ text: 'update format set version = 999', params: [] });
    await expect(openStore({}, store.dataDir).opened).rejects.toThrow(/newer Turnreel/);
  });
});
