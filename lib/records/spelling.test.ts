import { expect, test } from 'vitest';
import { jsonItems } from '../../ingest/json-items.ts';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { sessionOf } from '../../test/events.ts';
import { printExact } from '../json/exact.ts';
import { storedEvent } from '../pack/stored-event.ts';
import { searchedText } from '../search/texts.ts';
import { turnView } from '../views/turns.ts';
import { rawEvents } from '../views/waterfall.ts';
import { respell } from './spelling.ts';

const RESULT = '{"price":10.50,"n":[1e3,2.0,-0.0,1E-07,7],"id":107505301260286111,"mean":NaN}';

/** The event of a record, as it is read back from storage. */
function stored(fields) {
  const [{ value }] = jsonItems(Buffer.from(`[{"session_id":"s","turn":1,${fields}}]`));
  return JSON.parse(JSON.stringify(readTurnRecord(value).event));
}

test("a record's own numbers are shown as they were written", () => {
  const event = stored(`"tool_call":{"name":"get","args":{"v":3.10}},"tool_result":${RESULT}`);
  const turn = turnView(sessionOf(event).turns[0]);
  expect(turn.toolCalls[0].result.price).toBe(10.5);
  expect(turn.asSent).toEqual({ 'toolCalls.0.args': '{"v":3.10}', 'toolCalls.0.result': RESULT });
  expect(rawEvents([storedEvent(event)], 1000)[0].asSent).toContain(RESULT);
});

test.each(['"tool_call":{"name":"sum"},"tool_result":10.50', '"tool_calls":[{"name":"sum","result":10.50}]'])(
  'so is a result that is one number: %s',
  (fields) => {
    expect(turnView(sessionOf(stored(fields)).turns[0]).asSent).toEqual({ 'toolCalls.0.result': '10.50' });
  },
);

test('search reads numbers as they are shown', () => {
  expect(searchedText(RESULT)).toContain('price: 10.50, n: 1e3');
});

test('a spelling holds nothing of a redacted value', () => {
  const { record, spellings } = stored('"password":4417.50');
  expect(spellings).toEqual({ '/2': '####.#0' });
  expect(printExact(respell({ ...record, password: '[redacted]' }, spellings))).toContain('"password":"[redacted]"');
});
