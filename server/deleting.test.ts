import { expect, test } from 'vitest';
import { plain } from '../test/records.ts';
import { openStore } from '../test/store.ts';
import { queryToDelete } from './deleting.ts';

test('a deletion that would remove more than it seems to is refused', async () => {
  const store = openStore();
  await store.records(plain('a', { agent: 'qa', user_id: 'u*' }), plain('b', { agent: 'prod', user_id: 'u-2' }));
  const remove = async (q) =>
    store.writer.deleteSessions('default', await queryToDelete({ sessions: store.reader }, 'default', q));
  const refused = {
    '': /q is missing/,
    ' \n': /q is missing/,
    '{{ }}': /cannot be searched/,
    'outcome:success ""': /cannot be searched/,
    '-🔥': /cannot be searched/,
    '()': /term is missing/,
    'user:u*': /whole values/,
    '-agent:QA': /Nothing was deleted.*agent:qa/,
    'NOT (agent:qa,prod)': /Nothing was deleted/,
    [`meta.k:${'x'.repeat(2000)}`]: /first 1024/,
  };
  for (const [q, message] of Object.entries(refused)) await expect(remove(q), q).rejects.toThrow(message);
  expect([await remove('agent:QA'), await remove('user:"u*"'), await store.ids('')]).toEqual([0, 1, ['b']]);
});
