import { expect, test } from 'vitest';
import { readLangfuseScore } from '../../ingest/langfuse-scores.ts';
import { DAY } from '../../lib/units.ts';
import { crowd, plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';

const rated = (name, value) => ({ feedback: { name, value } });
const numbers = (ids) => ids.map((id) => Number(id.slice(1))).sort((a, b) => a - b);

test('a rating of unknown scale is not positive, and keeps its session', async () => {
  const store = openStore({ sampleRate: 0 });
  await store.records(...crowd(120), plain('star', rated('stars', 1)), plain('liked', rated('vote', 'up')));
  expect([await store.ids('feedback:unread'), await store.ids('feedback:positive')]).toEqual([['star'], ['liked']]);
  expect(await store.ids('kept:feedback')).toEqual(['star']);
  await store.maintainAfter(8 * DAY);
  expect(await store.list('-tier:dropped')).toMatchObject([{ id: 'star', tier: 'hot', keptFor: ['feedback'] }]);
});

test.each([
  [
    'the ends of a range',
    (i) => (i + 1) / 200,
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 190, 191, 192, 193, 194, 195, 196, 197, 198, 199],
  ],
  ['not a value that most share', (i) => (i < 3 ? 1 : 5), [0, 1, 2]],
  ['rare words', (i) => (i < 2 ? 'meh' : i < 12 ? 'so-so' : i % 2 ? 'A' : 'B'), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]],
])('where most sessions have an unread rating, it keeps %s', async (_, rating, kept) => {
  const store = openStore({ sampleRate: 0 });
  await store.records(...crowd(200, (i) => rated('quality', rating(i))));
  expect(numbers(await store.ids('kept:feedback'))).toEqual(kept);
  await store.maintainAfter(8 * DAY);
  expect(numbers(await store.ids('-tier:dropped'))).toEqual(kept);
});

test('a stated scale applies to stored feedback, and before any verdict', async () => {
  const store = openStore({ sampleRate: 0 });
  await store.records(...crowd(120, () => rated('stars', 1)));
  expect((await store.reader.storage('default')).unreadRatings).toEqual([
    { name: 'stars', sessions: 120, least: 1, most: 1, words: [] },
  ]);
  await store.writer.updateSettings('default', { failingScores: [{ name: 'stars', below: 3 }] });
  expect((await store.status()).backlog).toBeGreaterThan(0);
  expect(await store.maintainAfter(8 * DAY)).toMatchObject({ kept: 120, dropped: 0 });
  await store.reindexed();
  expect([(await store.status()).backlog, (await store.stats('feedback:negative')).sessions]).toEqual([0, 120]);
  expect((await store.reader.storage('default')).unreadRatings).toEqual([]);
});

test("a judge's pass mark covers only its own scores", async () => {
  const store = openStore();
  const judge = { name: 'quality', rubric: 'Good?', model: 'openai:m', passScore: 0.8, maxUsd: 1, watch: null };
  await store.writer.updateSettings('default', { judges: [judge], failingScores: [{ name: 'quality', below: 3 }] });
  await store.records(plain('person', rated('quality', 4)), plain('low'), plain('high'));
  for (const [id, value] of [
    ['low', 0.7],
    ['high', 0.9],
  ])
    await store.feedback({
      session_id: id,
      name: 'quality',
      value,
      source: 'judge:quality (openai:m, rubric 00000000, 1 turn)',
    });
  expect([await store.ids('feedback:negative'), await store.ids('feedback:positive')]).toEqual([
    ['low'],
    ['high', 'person'],
  ]);
  expect(await store.ids('judge.quality:*')).toEqual(['high', 'low']);
});

test("Langfuse's BOOLEAN says what 1 means", async () => {
  const store = openStore();
  await store.records(plain('s'));
  await store.send([readLangfuseScore({ sessionId: 's', name: 'solved', value: 1, dataType: 'BOOLEAN' })]);
  expect(await store.ids('feedback:positive')).toEqual(['s']);
});

test('a rating leaves a sampled-out session as it is', async () => {
  const store = openStore({ sampleRate: 0 });
  await store.records(...crowd(120));
  await store.maintainAfter(8 * DAY);
  await store.feedback({ session_id: 'n1', value: 'down' });
  expect(await store.list('feedback:negative')).toMatchObject([{ id: 'n1', tier: 'dropped', keptFor: [] }]);
});
