import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/arbitraries.ts';
import { longConversation, noise, span } from '../../test/events.ts';
import { pack, unpack } from './pack.ts';

const roundTrip = (events) => unpack(String(Buffer.from(pack(events)))).map((event) => event.read());
const asRecord = (record, i) => ({ type: 'turn', id: `r${i}`, record });

test('any JSON comes back as it was', () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ stringUnit: 'binary' })), (values) => {
      const events = values.map((value, i) => asRecord({ value }, i));
      expect(JSON.stringify(roundTrip(events))).toBe(JSON.stringify(events));
    }),
    seeded(200),
  );
});

test('texts that grow, shrink, repeat and are edited come back as they were', () => {
  const piece = fc.oneof(
    fc.tuple(fc.nat(5), fc.constantFrom(10, 300, 3000, 9000)).map(([seed, length]) => noise(seed, length)),
    fc.constantFrom('@@', '@@0', '😀'.repeat(200), '\ud83d', '\n"\\', 'a'.repeat(20_000)),
  );
  const texts = fc.array(fc.tuple(fc.constantFrom('x', 'y'), fc.array(piece, { maxLength: 5 })), { maxLength: 12 });
  fc.assert(
    fc.property(texts, (entries) => {
      const events = entries.map(([key, pieces], i) => asRecord({ [key]: pieces.join('') }, i));
      expect(roundTrip(events)).toEqual(events);
    }),
    seeded(200),
  );
});

test('a key named __proto__ stays a key', () => {
  const events = [asRecord(JSON.parse(`{"__proto__":"${noise(1, 500)}"}`), 0)];
  expect(JSON.stringify(roundTrip(events))).toBe(JSON.stringify(events));
});

test.each([
  ['its whole history', {}],
  ['a sliding window of it', { window: 80 }],
])('a 300-turn session that resends %s packs in proportion to its distinct text', (_, options) => {
  const { spans, distinctLength } = longConversation(300, options);
  expect(JSON.stringify(spans).length).toBeGreaterThan(distinctLength * 35);
  // Each result is sent by its tool span and again as a message, and each span has its own ids and names.
  expect(pack(spans).length).toBeLessThan(distinctLength * 4.5);
  expect(JSON.stringify(roundTrip(spans))).toBe(JSON.stringify(spans));
});

test('history sent as one attribute per message is shared too', () => {
  const attributes = {};
  const spans = Array.from({ length: 300 }, (_, n) => {
    attributes[`llm.input_messages.${n}.message.content`] = noise(n, 200);
    return span({ id: n + 1, ...attributes });
  });
  expect(pack(spans).length).toBeLessThan(JSON.stringify(spans).length / 12);
  expect(JSON.stringify(roundTrip(spans))).toBe(JSON.stringify(spans));
});

test('an event reads the same each time, also when its text looks like a reference', () => {
  const event = span({ id: 1, long: noise(1, 500), odd: ['@@0'] });
  const [stored] = unpack(pack([event]));
  expect([stored.read(), stored.read()]).toEqual([event, event]);
});
