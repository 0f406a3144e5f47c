import { expect, test } from 'vitest';
import { readFeedback } from './feedback.ts';
import { jsonItems, readItems } from './json-items.ts';
import { readTurnRecord } from './turn-records.ts';

const read = (body) => readItems(jsonItems(Buffer.from(body)), readTurnRecord);
const records = [1, 2].map((turn) => ({ session_id: 's', turn, response: 'Zürich' }));
const lines = records.map((record) => JSON.stringify(record));
const utf16 = Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le');

test.each([
  ['byte order marks', lines.map((line) => `\ufeff${line}\n`).join('')],
  ['CR line ends and blank lines', lines.join('\r\r')],
  ['UTF-16LE', utf16],
  ['UTF-16BE', Buffer.from(utf16).swap16()],
  ['indented objects in a row', records.map((record) => JSON.stringify(record, null, 2)).join('\n')],
  ['an array with a trailing comma', `[${lines.join(',')},]`],
])('a body with %s reads like a clean one', (_, body) => {
  const clean = read(lines.join('\n')).arrivals.map((arrival) => ({ ...arrival, line: expect.any(Number) }));
  expect(read(body)).toEqual({ arrivals: clean, rejected: [] });
  expect(read(body).arrivals).toHaveLength(2);
});

test.each([
  ['{"session_id":"s","turn":', /not valid JSON/],
  ['{"turn":1}', /session_id is missing/],
  [`{"session_id":"${'x'.repeat(1025)}"}`, /1024 or fewer/],
  ['{"session_id":"s","tool_call":{"name":"go"}}', /turn is missing/],
  ['{"session_id":"s","turn":"first"}', /turn must be a number/],
  ['{"session_id":"s","turn":1,"tool_calls":[{}]}', /with a name/],
  ['{"session_id":"s","turn":1,"model_call":{"tokens_in":"1,820"}}', /model_call.tokens_in must be a number/],
  ['{"session_id":"s","timestamp":"01/02/2026"}', /timestamp must be ISO 8601/],
  ['{"session_id":"s","outcome":"meh"}', /outcome must be one of/],
  ['7', /must be a JSON object/],
])('line %s is named and its neighbours are kept', (bad, message) => {
  const { arrivals, rejected } = read([lines[0], '', bad, lines[1]].join('\n'));
  expect(arrivals).toHaveLength(2);
  expect(rejected).toEqual([{ line: 3, message: expect.stringMatching(message) }]);
});

test('text in another encoding is refused, not garbled', () => {
  const body = Buffer.from(`{"session_id":"s"}\n${lines[0]}`, 'latin1');
  expect(read(body)).toMatchObject({
    arrivals: [{}],
    rejected: [{ line: 2, message: expect.stringMatching(/not UTF-8/) }],
  });
});

test('the order of keys does not make a record new', () => {
  expect(readTurnRecord({ turn: 1, session_id: 's' }).event.id).toBe(readTurnRecord({ turn: 1 }, 's').event.id);
});

test('feedback needs a target and a value', () => {
  expect(() => readFeedback({ value: 1 })).toThrow(/session_id or a trace_id/);
  expect(() => readFeedback({ trace_id: 'abc', value: 1 })).toThrow(/32 hex digits/);
  expect(() => readFeedback({ session_id: 's' })).toThrow(/value is missing/);
});
