import { expect, test } from 'vitest';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY } from '../../lib/units.ts';
import { holdsText } from '../../test/folders.ts';
import { crowd, plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

const SECRET = 'ghp_zq7plumotter41zq7plumotter41zq7plumo';
const leaky = (id, more) =>
  plain(id, { input: `Use ${SECRET}`, tool_call: { name: 'log_in', args: { SECRET } }, ...more });

test('stored sessions are redacted in every tier, stay in it, and leave no old bytes', async () => {
  const store = openStore({ sampleRate: 0 });
  await store.records(
    ...crowd(120),
    leaky('dropped', { outcome: 'success' }),
    leaky('cold', { outcome: 'failure' }),
    leaky('hot'),
  );
  await store.writer.setPinned('default', 'hot', true);
  await store.maintainAfter(100 * DAY);
  await store.records(leaky('held'));
  const before = await store.stats();
  expect(holdsText(store.dataDir, SECRET)).toBe(true);

  const redact = () => store.writer.reindex('default', { query: parseQuery(''), redact: ['secrets'] });
  expect(await redact()).toMatchObject({ sessions: 124, redacted: 4 });
  for (const tier of ['held', 'hot', 'cold', 'dropped']) {
    expect(await store.summary(tier)).toMatchObject({ tier, title: expect.stringContaining('[redacted') });
    expect(await store.exported(tier)).not.toContain(SECRET);
  }
  expect(holdsText(store.dataDir, 'zq7plumotter')).toBe(false);
  expect([await store.stats(), await store.ids('zq7plumotter*')]).toEqual([before, []]);
  expect(await redact()).toMatchObject({ redacted: 0 });
});
