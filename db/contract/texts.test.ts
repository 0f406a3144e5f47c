import { expect, test } from 'vitest';
import { quoteValue } from '../../lib/query/fields.ts';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY } from '../../lib/units.ts';
import { plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

/** 1,024 characters of three bytes each, which do not compress. */
const longest = (end) =>
  Array.from({ length: 1023 }, (_, i) => String.fromCharCode(0x4e00 + ((i * 7919) % 20_000))).join('') + end;

test('ids and names may hold any text, in every tier', async () => {
  const store = openStore({ sampleRate: 1 });
  const names = ['a\0b', 'a\x01\x02b', `'"\\{,}%_`, 'NULL', '😀', 'Zebra', 'apple', longest('x'), longest('y')];
  for (const name of names) {
    const call = { tool_call: { name, args: {} }, tool_result: 1, model_call: { model: name } };
    const about = { agent: name, user_id: name, experiment: name, task_id: name, metadata: { [name]: name, k: name } };
    await store.records(plain(name, { ...call, ...about, timestamp: '2026-01-01T00:00:00Z' }));
  }
  const inByteOrder = names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  for (const tier of ['held', 'cold']) {
    expect((await store.list('', 'started', 2)).map(({ id }) => id)).toEqual(inByteOrder);
    for (const name of names) {
      expect(await store.summary(name)).toMatchObject({ id: name, tier, agent: name, userId: name });
      for (const field of ['id', 'agent', 'user', 'tool', 'model', 'task', 'meta.k'])
        expect(await store.ids(`${field}:${quoteValue(name)}`), field).toEqual([name]);
    }
    await store.maintainAfter(100 * DAY);
  }
  const request = { query: parseQuery(''), by: parseGrouping('user'), limit: 50 };
  expect((await store.reader.groups('default', request)).groups.map(({ key }) => key)).toEqual(inByteOrder);
  expect(store.errors).toEqual([]);
});

test('half a character in an id or a name holds nothing up', async () => {
  const store = openStore();
  for (const turn of [1, 2]) await store.records(plain('s\ud800', { turn, agent: '\udc00', tags: ['\ud800'] }));
  expect([await store.list(), store.errors]).toMatchObject([[{ turnCount: 2 }], []]);
  expect(await store.writer.deleteSessions('default', parseQuery(''))).toBe(1);
  expect((await store.reader.overview('default', {})).total.sessions).toBe(0);
});

test('figures may be fractions, or huge, in sessions and in queries', async () => {
  const store = openStore();
  const huge = (id) => plain(id, { model_call: { tokens_in: 9e11, cost_usd: 9e11, duration_ms: 9e11 } });
  await store.records(plain('small', { trial: 1.5 }), huge('huge'), huge('huger'));
  expect([await store.ids('turns:>0.5 tokens:<10.5 tokens:>9.5'), await store.ids('turns:>1e30')]).toEqual([
    ['small'],
    [],
  ]);
  expect([(await store.stats()).sessions, store.errors]).toEqual([3, []]);
});

test('a phrase is found anywhere in a long text, however often its words come', async () => {
  const store = openStore();
  const words = Array.from({ length: 40_000 }, (_, i) => (i % 3 === 0 ? 'the' : `w${i}`));
  await store.records(plain('long', { response: `${words.join(' ')} /srv/app.log a@b.example` }), plain('other'));
  for (const at of [0, 700, 750, 763, 16_380, 39_950]) {
    for (const length of [3, 45]) {
      const phrase = words.slice(at, at + length);
      expect(await store.ids(`"${phrase.join(' ')}"`), `${at}`).toEqual(['long']);
      expect(await store.ids(`"${phrase.toReversed().join(' ')}"`), `${at}`).toEqual([]);
    }
  }
  for (const q of ['app', 'srv/app', 'example', 'w3999*', '"the w3*"']) expect(await store.ids(q), q).toEqual(['long']);
});
