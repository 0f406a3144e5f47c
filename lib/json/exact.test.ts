import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/arbitraries.ts';
import { compactJson, sentText } from './as-sent.ts';
import { decodeJson } from './parse.ts';

const ODD = '{"b":10.50,"2":[1e3,-0,NaN],"b":107505301260286111,"1":0.1234567890123456789}';

test('numbers, the order of keys and equal keys are kept', () => {
  expect(compactJson(ODD.replaceAll(',', ', '))).toBe(ODD);
});

test('any other JSON is written as JSON.stringify writes it', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => compactJson(JSON.stringify(value, null, 1)) === JSON.stringify(value)),
    seeded(200),
  );
});

test('a decoded value remembers its text, and so does a part that was respelled', () => {
  expect(sentText(decodeJson(ODD))).toBe(ODD);
  expect(sentText(decodeJson('{"a":1}'))).toBeUndefined();
  expect(sentText(decodeJson('[{"output": {"price": 10.50}}]')[0].output)).toBe('{"price":10.50}');
});
