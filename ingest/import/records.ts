import { invalid } from '../../lib/errors.ts';
import { isBlank, snakeFields } from '../../lib/json/fields.ts';
import { isObject, type Json, type JsonObject } from '../../lib/json/values.ts';
import type { Arrival } from '../batch.ts';
import { readFeedback } from '../feedback.ts';
import { readTurnRecord } from '../turn-records.ts';
import { ADVICE } from './advice.ts';
import { type Format, type ImportContext, itemsOf, readEach } from './format.ts';

const TURN_FIELDS = ['input', 'response', 'reasoning', 'model_call', 'tool_call', 'tool_calls', 'outcome', 'feedback'];
const SESSION_FIELDS = ['turn', 'tags', 'task_id', 'experiment', 'metadata'];

const hasAny = (fields: JsonObject, names: string[]) => names.some((name) => fields[name] !== undefined);

function isFeedback(value: Json): boolean {
  const fields = snakeFields(value);
  return (
    hasAny(fields, ['session_id', 'trace_id']) && hasAny(fields, ['value', 'comment']) && !hasAny(fields, TURN_FIELDS)
  );
}

/** A session id alone is not enough: many other logs have one. */
function isRecord(value: Json): boolean {
  const fields = snakeFields(value);
  if (fields.session_id === undefined) {
    const turnFields = TURN_FIELDS.filter((name) => fields[name] !== undefined);
    return turnFields.length >= (fields.turn === undefined ? 2 : 1);
  }
  return hasAny(fields, TURN_FIELDS) || hasAny(fields, SESSION_FIELDS);
}

function readItem(item: Json, { sessionId, givenIn = 'http' }: ImportContext): Arrival {
  if (isFeedback(item)) return readFeedback(item);
  if (isObject(item) && isBlank(snakeFields(item).session_id) && isBlank(sessionId))
    throw invalid(`session_id is missing. ${ADVICE[givenIn].addSessionId}`);
  return readTurnRecord(item, sessionId);
}

export const turnRecords: Format = {
  name: 'turn-records',
  recognises: (value) => itemsOf(value).some((item) => isRecord(item) || isFeedback(item)),
  open: (context) => ({
    add: (value) => readEach(itemsOf(value), context, (item) => [readItem(item, context)]),
  }),
};
