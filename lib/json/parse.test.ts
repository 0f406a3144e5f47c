import { expect, test } from 'vitest';
import { parseJson } from './parse.ts';
import { valuesIn } from './splitter.ts';

test('long integers and NaN are kept as text, and only outside strings', () => {
  expect(parseJson('{"id":107505301260286111,"a":[NaN,-Infinity,1e30,12],"s":"NaN \\" 107505301260286111"}')).toEqual({
    id: '107505301260286111',
    a: ['NaN', '-Infinity', 1e30, 12],
    s: 'NaN " 107505301260286111',
  });
});

test('nesting is allowed up to the limit', () => {
  const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
  expect(JSON.stringify(parseJson(nested(200)))).toBe(nested(200));
  expect(() => parseJson(nested(201))).toThrow(/deeper than 200/);
});

test('the items of a cut-off array are found', () => {
  expect([...valuesIn('[{"a":"],"}, [1,2] ,{"b":')].map(({ text }) => text)).toEqual(['{"a":"],"}', '[1,2]', '{"b":']);
});
