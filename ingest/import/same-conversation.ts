import { asArray, asText, type Json, type JsonObject } from '../../lib/json/values.ts';
import { MessageReader } from '../../lib/messages/reader.ts';
import type { RecordEvent } from '../../lib/model/events.ts';
import type { Step } from '../../lib/model/step.ts';
import type { StoredEvent } from '../../lib/pack/stored-event.ts';
import { readRecord } from '../../lib/records/read-record.ts';
import { Redactor } from '../../lib/redaction/redactor.ts';
import { REDACTION_KINDS } from '../../lib/redaction/rules.ts';
import { contentId } from '../batch.ts';
import type { Transcript } from './destination.ts';
import { objectsIn } from './format.ts';

/* Tells whether two conversations are the same, from digests, so that the command line need not send unredacted text. */

/** A stored conversation, in the one form that it can be compared in. */
export interface StoredTranscript {
  form: keyof Transcript;
  items: string[];
}

const digest = (value: Json) => contentId('', value).slice(1, 12);
const asEvent = (record: JsonObject): RecordEvent => ({ type: 'turn', id: '', record });

/** What no other field of a record holds: images, and messages of other roles. */
function unplacedParts(messages: Json | undefined): Json[] {
  const all = objectsIn(messages);
  return all.slice(all.findLastIndex(({ role }) => role === 'assistant') + 1).flatMap(({ role, parts }) => {
    const isPlaced = ({ type }: JsonObject) => type === 'tool_call_response' || (role === 'user' && type === 'text');
    return objectsIn(parts).filter((part) => !isPlaced(part));
  });
}

/** Only what was said, and in that order. */
function saidIn(record: JsonObject): JsonObject {
  const calls = objectsIn(record.tool_calls);
  const { system = null, input = null, response = null, other_output: otherOutput = null } = record;
  const asked = calls.map(({ name = null, args = null }) => ({ name, args }));
  return {
    before: [...(system === null ? [] : [system]), ...unplacedParts(record.context)],
    input,
    after: [
      ...(record.model_call === undefined ? [] : [[response, asked, otherOutput]]),
      ...calls.flatMap(({ result }) => (result === undefined ? [] : [result])),
      ...unplacedParts(record.later_messages),
    ],
  };
}

/** Several messages of the user are joined into one input, so each paragraph is an item. */
const itemsOf = ({ before, input, after }: JsonObject) =>
  [...asArray(before), ...(asText(input)?.split('\n\n') ?? []), ...asArray(after)].map(digest);

/** With every kind, so that it does not matter which kinds a store was run with. */
function redactedItems(turns: JsonObject[]): string[] {
  const redactor = new Redactor(REDACTION_KINDS);
  return turns.flatMap((turn) => itemsOf((redactor.event(asEvent(turn), '') as RecordEvent).record));
}

/** All that `--content none` leaves of a turn. */
function withheldItems({ record, kind, usage, calls = [] }: Step): string[] {
  const reply = [usage?.input ?? 0, usage?.output ?? 0, ...calls.map(({ name }) => name)];
  return [...(record?.startsRun ? ['input'] : []), ...(kind === 'model' ? [digest(reply)] : [])];
}

const stepOf = ({ context, ...record }: JsonObject) => readRecord(asEvent(record), new MessageReader());

export function transcriptOf(records: JsonObject[]): Transcript {
  const turns = records.map(saidIn);
  return {
    exact: turns.flatMap(itemsOf),
    redacted: redactedItems(turns),
    withheld: records.map(stepOf).flatMap(withheldItems),
  };
}

/** Of the turns that an import made. Undefined if the session has none. */
export function storedTranscript(events: StoredEvent[]): StoredTranscript | undefined {
  const byId = new Map(events.map((event) => [event.id, event]));
  const records: JsonObject[] = [];
  const steps: Step[] = [];
  for (let turn = 1; ; turn++) {
    const event = byId.get(contentId('turn', `turn-${turn}`))?.read();
    if (event?.type === 'turn') {
      records.push(saidIn(event.record));
      steps.push(stepOf(event.record));
    } else if (event?.type === 'skeleton') steps.push(event.step);
    else break;
  }
  if (steps.length === 0) return undefined;
  if (records.length < steps.length) return { form: 'withheld', items: steps.flatMap(withheldItems) };
  if (records.some((turn) => JSON.stringify(turn).includes('[redacted ')))
    return { form: 'redacted', items: redactedItems(records) };
  return { form: 'exact', items: records.flatMap(itemsOf) };
}

/** How much of `transcript` is stored. Undefined if neither begins with the other. */
export function compareTranscripts({ form, items }: StoredTranscript, transcript: Transcript) {
  const incoming = transcript[form];
  if (items.some((item, i) => i < incoming.length && item !== incoming[i])) return undefined;
  if (items.length === incoming.length) return 'same';
  return items.length < incoming.length ? 'less' : 'more';
}
