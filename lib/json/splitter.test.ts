import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Splitter } from './splitter.ts';

function split(text, size = text.length) {
  const splitter = new Splitter();
  const pieces = [];
  for (let at = 0; at < text.length; at += size) pieces.push(...splitter.push(text.slice(at, at + size)));
  return [...pieces, ...splitter.finish()].map((piece) =>
    piece.kind === 'value' ? [piece.line, piece.text.trim()] : ']',
  );
}

test('any objects come back whole, however they are laid out and wherever chunks end', () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue()), { minLength: 1, maxLength: 5 });
  const layouts = [
    (all) => all.map((one) => JSON.stringify(one)).join('\n'),
    (all) => all.map((one) => JSON.stringify(one)).join(''),
    (all) => all.map((one) => JSON.stringify(one, null, 2)).join('\r\n\r\n'),
    (all) => JSON.stringify(all),
    (all) => JSON.stringify(all, null, '\t'),
    (all) => `[\n${all.map((one) => JSON.stringify(one)).join(',\n')}\n]`,
  ];
  fc.assert(
    fc.property(objects, fc.constantFrom(...layouts), fc.integer({ min: 1, max: 40 }), (all, layout, size) => {
      const values = split(layout(all), size).filter((piece) => piece !== ']');
      expect(values.map(([, text]) => JSON.stringify(JSON.parse(text)))).toEqual(all.map((one) => JSON.stringify(one)));
    }),
  );
});

test.each(['{"a":"cut', '{"a":[1,', '{"a":', '{"a":"x\\', 'not json, at all'])(
  'the line %s costs only itself',
  (broken) => {
    expect(split(`{"n":1}\r\n\r\n${broken}\r\n{"n":2}`, 3)).toEqual([
      [1, '{"n":1}'],
      [3, broken],
      [4, '{"n":2}'],
    ]);
  },
);

test('lines of arrays are told apart, also after one that was cut off', () => {
  expect(split('[{"n":1}]\n[{"n":2},{"n\n[{"n":3}]\n')).toEqual([
    [1, '{"n":1}'],
    ']',
    [2, '{"n":2}'],
    [2, '{"n'],
    ']',
    [3, '{"n":3}'],
    ']',
  ]);
});

test('an array is a value of its own unless the text opens with one', () => {
  expect(split('{"n":1}\n[1,2]\n7')).toEqual([
    [1, '{"n":1}'],
    [2, '[1,2]'],
    [3, '7'],
  ]);
});
