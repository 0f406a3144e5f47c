import { expect, test } from 'vitest';
import { readRating } from './reading.ts';

const readings = (name, values, more = {}, scale = undefined) =>
  new Set(values.map((value) => readRating({ name, value, ...more }, scale)));

test('the usual words and signs are read, however they are spelled', () => {
  const bad = [
    false,
    'No',
    'down',
    'thumbs_down',
    'Thumbs-Down',
    ':thumbsdown:',
    'incorrect',
    'not helpful',
    '👎',
    '👎🏽',
    '-',
    '-1',
    0,
  ];
  const good = [true, 'yes', 'up', 'THUMBS_UP', 'correct', 'pass', '👍', '❤️', 'non-toxic', '+'];
  expect(readings('vote', bad)).toEqual(new Set(['negative']));
  expect(readings('vote', good)).toEqual(new Set(['positive']));
});

test('any other number or word is unread, never good', () => {
  expect(readings('stars', [1, '1', 5, 0.2, 'meh', 'B-', { score: 1 }])).toEqual(new Set(['unread']));
});

test('where more is worse, zero is not bad and yes is', () => {
  for (const name of ['toxicity', 'hasHallucination', 'error_rate', 'thumbs_down', 'PII leak', 'not_helpful']) {
    expect(readings(name, [0, 0.98]), name).toEqual(new Set(['unread']));
    expect(readings(name, [true, 'yes']), name).toEqual(new Set(['negative']));
    expect(readings(name, [false]), name).toEqual(new Set(['positive']));
  }
  for (const name of ['harmlessness', 'non_toxic', 'hallucination_free', 'correctness'])
    expect(readings(name, [0, false]), name).toEqual(new Set(['negative']));
});

test("a project's scale decides first, then the sender's", () => {
  const stars = { name: 'stars', below: 3 };
  expect([1, '2', 3].map((value) => readRating({ name: 'stars', value }, stars))).toEqual([
    'negative',
    'negative',
    'positive',
  ]);
  const grades = { name: 'grade', values: ['D', 'F'] };
  expect(['f', 'A'].map((value) => readRating({ name: 'grade', value }, grades))).toEqual(['negative', 'positive']);
  expect([0, 1].map((value) => readRating({ name: 'solved', value, isBoolean: true }))).toEqual([
    'negative',
    'positive',
  ]);
  expect(readRating({ name: 'toxic', value: 1, isBoolean: true })).toBe('negative');
  expect(readRating({ name: 'stars', value: 1, isBoolean: true }, stars)).toBe('negative');
});

test('notes and labels are no ratings', () => {
  expect([readRating({ name: 'note', value: null }), readRating({ name: 'label', value: 'billing' })]).toEqual([
    null,
    null,
  ]);
});
