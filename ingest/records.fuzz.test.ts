import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectUsable, fuzzing, mutatedBytes, mutatedJson, readOrRefuse } from '../test/fuzz.ts';
import { ndjson } from '../test/import.ts';
import { readFeedback } from './feedback.ts';
import { jsonItems, readItems } from './json-items.ts';
import { readTurnRecord } from './turn-records.ts';

const RECORDS = [
  {
    ...{ session_id: 's', id: 'a', turn: 1, run_id: 'r', timestamp: '2026-01-31T09:00:00Z', input: 'Find it' },
    model_call: { model: 'gpt-4o', tokens_in: 90, tokens_out: 9, tokens_cached: 3, cost_usd: 0.1, duration_ms: 7 },
    tools: [{ name: 'search', parameters: { type: 'object', required: ['q'], properties: { q: { type: 'string' } } } }],
    tool_call: { name: 'search', args: { q: 'it', order_id: 'A-1' } },
    tool_result: { matches: 3, duration_ms: 41, error: null },
    context: [{ role: 'user', content: 'Find it' }],
  },
  {
    ...{ sessionId: 's', turn: 2, timestamp: 1_769_850_001, subagent: 'scout', reasoning: 'Hm', response: 'Here' },
    tool_calls: [{ id: 'c', name: 'read', args: '{}', result: 'x', error: 'No', duration_ms: 1 }],
    notes: [{ kind: 'compaction', text: 'So far' }],
    feedback: { name: 'stars', value: 1, comment: 'Slow' },
  },
  { session_id: 's', outcome: 'failure', task_id: 't', trial: 0, experiment: 'e', tags: ['a'], metadata: { a: 1 } },
];
const FEEDBACK = [
  { session_id: 's', id: 'f', name: 'stars', value: 2, comment: 'Slow', source: 'user', turn: 1 },
  { trace_id: 'a'.repeat(32), span_id: 'b'.repeat(16), value: 'down', turn: 'its-id' },
];

const asBytes = (value) => Buffer.from(JSON.stringify(value));

test.each([
  ['turn records', RECORDS, (value) => readTurnRecord(value)],
  ['feedback', FEEDBACK, readFeedback],
])('%s, damaged, are refused or usable', (_, items, read) => {
  const texts = [ndjson(...items), JSON.stringify(items, null, 2), Buffer.from(`\ufeff${ndjson(...items)}`, 'utf16le')];
  fc.assert(
    fc.property(fc.oneof(mutatedJson([items]).map(asBytes), mutatedBytes(texts)), (body) =>
      expectUsable(readOrRefuse(() => readItems(jsonItems(body), read))?.arrivals),
    ),
    fuzzing(100),
  );
});

const objects = fc.array(
  fc.dictionary(fc.string(), fc.oneof(fc.string({ unit: 'binary' }), fc.integer(), fc.array(fc.boolean()))),
  { minLength: 1 },
);
const valuesIn = (bytes) => JSON.stringify([...jsonItems(bytes)].flatMap(({ value }) => value ?? []));

test('objects come back from an array, NDJSON and indented JSON, in either encoding', () => {
  fc.assert(
    fc.property(objects, fc.constantFrom('\n', '\r\n', '\n\n'), (values, newline) => {
      const joined = (indent) => values.map((value) => JSON.stringify(value, null, indent)).join(newline);
      for (const text of [JSON.stringify(values), joined(0), joined(2)]) {
        expect(valuesIn(Buffer.from(text))).toBe(JSON.stringify(values));
        expect(valuesIn(Buffer.from(`\ufeff${text}`, 'utf16le'))).toBe(JSON.stringify(values));
      }
    }),
    fuzzing(20),
  );
});

test('a line that is cut off costs only itself', () => {
  fc.assert(
    fc.property(objects, fc.nat(), (values, cut) => {
      const line = JSON.stringify(RECORDS[0]);
      const text = `${ndjson(...values)}${line.slice(0, 1 + (cut % (line.length - 1)))}\n${ndjson(...values)}`;
      expect(valuesIn(Buffer.from(text))).toBe(JSON.stringify([...values, ...values]));
    }),
    fuzzing(20),
  );
});
