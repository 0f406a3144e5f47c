import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/arbitraries.ts';
import { BodyTexts } from './protobuf-texts.ts';

test('texts that repeat, grow or are broken decode as they would alone', () => {
  const whole = ['a', 'ab', 'ba', '}]', 'é', '東京', '😀', '\ufeff', 'x'.repeat(1100), 'ü'.repeat(600)];
  const broken = [[0x80], [0xe6, 0x9d], [0xf0], Array(20).fill(0xbf), Array(1100).fill(0x80)];
  const piece = fc.constantFrom(...[...whole, ...broken].map((content) => Buffer.from(content)));
  const edit = fc.record({ cut: fc.oneof(fc.nat(20), fc.constant(1e6)), added: fc.array(piece, { maxLength: 6 }) });
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 10 }), (edits) => {
      const sent = [];
      for (const { cut, added } of edits) {
        const before = sent.at(-1) ?? Buffer.alloc(0);
        sent.push(Buffer.concat([before.subarray(0, Math.max(0, before.length - cut)), ...added]));
      }
      const texts = new BodyTexts(Buffer.concat(sent));
      let end = 0;
      for (const bytes of sent) {
        end += bytes.length;
        expect(texts.between(end - bytes.length, end, 'messages')).toBe(bytes.toString());
      }
    }),
    seeded(500),
  );
});
