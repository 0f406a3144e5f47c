import { expect, test } from 'vitest';
import { AlertRule } from '../../lib/alerts/api.ts';
import { DAY, HOUR, MINUTE } from '../../lib/units.ts';
import { T0 } from '../../test/events.ts';
import { plain } from '../../test/records.ts';
import { asStore, openStore } from '../../test/store.ts';
import { measureRule } from './rule.ts';

test('a window holds the sessions at work in it, and only what they spent in it', async () => {
  const store = openStore();
  const turn = (number, ago, cost, outcome) =>
    plain('old', { turn: number, timestamp: T0 - ago, model_call: { cost_usd: cost }, outcome });
  await store.records(turn(1, 8 * DAY, 100), turn(2, HOUR + 2 * MINUTE, 7), turn(3, 2 * MINUTE, 50, 'failure'));
  const measure = (rule) =>
    measureRule(asStore(store.reader), 'default', AlertRule.parse({ above: 0, window: '1h', ...rule }), T0);

  const failures = await measure({ query: 'outcome:failure' });
  expect([failures.value, await store.ids(failures.query)]).toEqual([1, ['old']]);
  expect((await measure({ measure: 'cost' })).value).toBe(50);
  expect((await measure({ measure: 'cost', delay: '10m' })).value).toBe(7);
  expect(await measure({ measure: 'cost', delay: '2d' })).toMatchObject({ value: 0, sessions: 0 });
});
