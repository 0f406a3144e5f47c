import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../test/arbitraries.ts';
import { commonPrefixLength } from './text.ts';
import { TextMap } from './text-map.ts';

test('the common prefix ends at the first difference, or with the shorter text', () => {
  const length = fc.oneof(fc.nat(70), fc.nat(20_000));
  fc.assert(
    fc.property(length, length, length, (shared, restOfA, restOfB) => {
      const opening = 'ab'.repeat(shared).slice(shared);
      expect(commonPrefixLength(opening + 'x'.repeat(restOfA), opening + 'y'.repeat(restOfB))).toBe(shared);
    }),
    seeded(300),
  );
});

test.each([50, 20_000])('a TextMap tells apart keys of %i characters that differ in one', (length) => {
  const keys = ['', ...Array.from({ length: 50 }, (_, at) => `${'a'.repeat(at)}b`.padEnd(length, 'a'))];
  const map = new TextMap();
  for (const round of [0, 100]) for (const [i, key] of keys.entries()) map.set(key, round + i);
  expect(keys.map((key) => map.get(key))).toEqual(keys.map((_, i) => 100 + i));
  expect(map.get('a'.repeat(length))).toBeUndefined();
});
