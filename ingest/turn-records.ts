import { invalid } from '../lib/errors.ts';
import { isBlank, listOf, readTimestamp, snakeFields } from '../lib/json/fields.ts';
import { asAmount, asNumber, asText, isObject, type Json, type JsonObject } from '../lib/json/values.ts';
import { readOutcome } from '../lib/model/outcome.ts';
import { isAnonymousRecord } from '../lib/pack/stored-event.ts';
import { spellingsOf } from '../lib/records/spelling.ts';
import { OUTCOMES } from '../lib/vocabulary.ts';
import { type Arrival, contentId } from './batch.ts';
import { mustBe, readId } from './checks.ts';

const AMOUNTS = [
  'tokens_in',
  'tokens_out',
  'tokens_cached',
  'tokens_cache_write',
  'tokens_reasoning',
  'cost_usd',
  'duration_ms',
];

function checkCalls(fields: JsonObject): void {
  const { model_call: modelCall, turn } = fields;
  if (!isBlank(modelCall) && !isObject(modelCall))
    throw mustBe('model_call', 'an object such as {"model":"gpt-4o"}', modelCall);
  const figures = snakeFields(modelCall);
  for (const name of AMOUNTS) {
    if (!isBlank(figures[name]) && asAmount(figures[name]) === undefined) {
      throw mustBe(`model_call.${name}`, 'a number, zero or more', figures[name]);
    }
  }
  const toolCalls = [...listOf(fields.tool_call), ...listOf(fields.tool_calls)];
  for (const call of toolCalls) {
    if (!isObject(call) || !asText(call.name))
      throw mustBe('A tool call', 'an object with a name, such as {"name":"search","args":{}}', call);
  }
  if (isBlank(turn)) {
    if (isObject(modelCall) || toolCalls.length > 0)
      throw invalid('turn is missing. A record with a model or tool call needs its number, such as "turn":1.');
  } else if (asNumber(turn) === undefined) throw mustBe('turn', 'a number', turn);
}

/**
 * Gives ids of their own to identical records that others of their session separate, such as "yes", "next", "yes".
 * The ids depend only on the body, so sending it again adds nothing.
 */
export function countRepeats(arrivals: readonly Arrival[]): Arrival[] {
  const latest = new Map<string, string>();
  const repeats = new Map<string, number>();
  return arrivals.map((arrival) => {
    const { address, event } = arrival;
    if (event.type !== 'turn') return arrival;
    const key = `${event.id} ${address.id}`;
    const repeat = (repeats.get(key) ?? -1) + Number(latest.get(address.id) !== event.id);
    repeats.set(key, repeat);
    latest.set(address.id, event.id);
    if (repeat === 0 || !isAnonymousRecord({ type: 'turn', read: () => event })) return arrival;
    return { ...arrival, event: { ...event, id: `${event.id}-${repeat}` } };
  });
}

export function readTurnRecord(value: Json, defaultSessionId?: string): Arrival {
  if (!isObject(value)) throw mustBe('A turn record', 'a JSON object', value);
  const fields = snakeFields(value);
  const statedId = readId('session_id', fields.session_id);
  const sessionId = statedId ?? readId('?session_id=', defaultSessionId);
  if (sessionId === undefined)
    throw invalid('session_id is missing. Add it to the record, or put ?session_id= in the address.');
  if (/^\.\.?$/.test(sessionId))
    throw invalid(`session_id cannot be "${sessionId}", which no address can hold. Choose another.`);
  readId('run_id', fields.run_id);
  checkCalls(fields);
  if (!isBlank(fields.timestamp) && readTimestamp(fields.timestamp) === undefined) {
    throw mustBe(
      'timestamp',
      'ISO 8601 such as "2026-01-31T09:00:00Z", or Unix seconds or milliseconds',
      fields.timestamp,
    );
  }
  if (!isBlank(fields.outcome) && !readOutcome(fields.outcome))
    throw mustBe('outcome', `one of ${OUTCOMES.join(', ')}`, fields.outcome);

  const record = statedId === undefined ? { ...value, session_id: sessionId } : value;
  const id = contentId('turn', readId('id', fields.id) ?? record);
  const traceId = isBlank(fields.turn) && /^[0-9a-f]{32}$/.test(sessionId) ? sessionId : undefined;
  return {
    address: { kind: traceId ? 'trace' : 'session', id: sessionId },
    event: { type: 'turn', id, traceId, record, ...spellingsOf(value) },
  };
}
