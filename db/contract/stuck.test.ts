import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { DAY } from '../../lib/units.ts';
import { openStore } from '../../test/store.ts';
import { Outage } from '../sql/backend.ts';

const turns = (...ids) => ids.map((id) => readTurnRecord({ session_id: id, turn: 1, response: 'Done.' }));

/** The server stores nothing more from the moment that it files this session, as if it had run out of memory. */
async function dieOn(store, id) {
  const { backend } = (await store.opened).context;
  const { transaction } = backend;
  const fate = { died: false };
  backend.transaction = (work) =>
    transaction.call(backend, async (db) => {
      const result = await work(db);
      fate.died ||= (await db.run(sql`select 1 from sessions where id = ${id}`)).length > 0;
      if (fate.died) throw new Outage('Out of memory');
      return result;
    });
  return fate;
}

/** Starts servers one after another, as a supervisor would, until one lives. */
async function afterCrashesOn(id) {
  let store = openStore();
  await store.append(turns('before', id, 'after'));
  for (let deaths = 0; ; deaths++) {
    const fate = await dieOn(store, id);
    await store.writer.catchUp().catch(() => {});
    if (!fate.died || deaths === 5) return { store, deaths };
    await store.close();
    store = openStore({}, store.dataDir);
  }
}

test('a session that kills every server which builds it is set aside, named, and built when asked for', async () => {
  const { store, deaths } = await afterCrashesOn('huge');
  await store.send(turns('later'));
  expect([deaths, await store.ids(), (await store.status()).backlog]).toEqual([2, ['after', 'before', 'later'], 1]);
  expect(store.errors).toMatchObject([{ message: expect.stringMatching(/stopped the server 2 times.*more memory/) }]);
  await store.close();

  const larger = openStore({}, store.dataDir);
  await larger.maintainAfter(0);
  expect([await larger.ids('id:huge'), (await larger.status()).backlog]).toEqual([['huge'], 0]);
  expect(await (await larger.opened).context.db.run(sql`select * from build_attempts`)).toEqual([]);
});

test('it is tried again by itself after a wait', async () => {
  const { store } = await afterCrashesOn('huge');
  await store.close();
  const larger = openStore({}, store.dataDir);
  await larger.writer.buildSome();
  expect(await larger.ids('id:huge')).toEqual([]);
  larger.advance(DAY);
  await larger.writer.buildSome();
  expect(await larger.ids('id:huge')).toEqual(['huge']);
});
