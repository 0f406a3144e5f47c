import { asText, type Json, type JsonObject } from '../../lib/json/values.ts';
import { callParts, joinText, type Message, type Part, type ResultPart } from '../../lib/messages/types.ts';
import { readTimestamp } from '../../lib/records/fields.ts';
import { describeFailure } from '../../lib/session/tool-errors.ts';
import { type Arrival, contentId } from '../batch.ts';
import { readTurnRecord } from '../turn-records.ts';

export type Fields = Record<string, Json | undefined>;

/** What a file knows about a message besides its content. */
export interface Details {
  timestamp?: Json;
  /** Of an assistant message: its `model_call`, or null if no model was called. */
  modelCall?: Fields | null;
  /** Of a tool result. */
  durationMs?: number;
}

export function present(fields: Fields): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).filter((entry): entry is [string, Json] => entry[1] !== undefined && entry[1] !== null),
  );
}

const validTime = (time: Json | undefined) => (readTimestamp(time) === undefined ? undefined : time);
const isResult = (part: Part) => part.type === 'tool_call_response';
const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);

function asSent({ role, parts }: Message): Json {
  return { role, parts: parts.map((part) => (part.type === 'other' ? part.value : present(part))) };
}

/** Turns a conversation's messages into turn records, one for each assistant message. */
export class Conversation {
  private readonly records: JsonObject[] = [];
  private readonly history: Message[] = [];
  /** Calls that wait for their result. Of those that share an id, the last is answered first. */
  private readonly openById = new Map<Json | undefined, JsonObject[]>();
  private openInLatestTurn = new Set<JsonObject>();
  private system: Message[] = [];
  private asked: Message[] = [];
  private askedAt: Json | undefined;
  /** Messages since the last turn that no field of a record can hold. The next turn then states its context. */
  private unplaced: Message[] = [];

  /** `everyTurn` goes into each record, and `firstTurn` into the first. */
  constructor(
    private readonly everyTurn: Fields = {},
    private firstTurn: Fields = {},
  ) {}

  add(message: Message, details: Details = {}): void {
    const rest = { role: message.role, parts: message.parts.filter((part) => !isResult(part)) };
    const isText = rest.parts.every(({ type }) => type === 'text');
    if (message.role === 'assistant') this.addTurn(rest, details);
    for (const result of message.parts.filter(isResult)) this.answer(result, details);
    if (message.role !== 'assistant' && rest.parts.length > 0) {
      const isPrompt = message.role === 'system' && this.history.length === this.system.length;
      if (isPrompt) this.system.push(rest);
      if (message.role === 'user') {
        this.asked.push(rest);
        this.askedAt = details.timestamp;
      }
      if (!isText || (!isPrompt && message.role !== 'user')) this.unplaced.push(rest);
    }
    this.history.push(message);
  }

  /** A message that the model saw, and that is neither its own work nor a request. */
  addToContext(message: Message): void {
    this.history.push(message);
    this.unplaced.push(message);
  }

  /** Marks the latest turn or, before there is one, the first. */
  addNote(note: Fields): void {
    const holder = this.records.findLast(({ subagent }) => subagent === undefined) ?? this.firstTurn;
    holder.notes = [...(Array.isArray(holder.notes) ? holder.notes : []), present(note)];
  }

  addSubagent(records: JsonObject[]): void {
    for (const record of records) this.records.push(record);
  }

  /** The records, in order and not yet numbered. */
  finish(): JsonObject[] {
    const left = unlessEmpty(this.unplaced.map(asSent));
    const last = this.records.findLast(({ subagent }) => subagent === undefined);
    if (this.asked.length > 0 || (!last && this.history.length > 0)) this.addRecord({}, this.askedAt);
    else if (last && left) last.later_messages = left;
    return this.records;
  }

  private addTurn(message: Message, { modelCall = {}, timestamp }: Details): void {
    const calls = callParts([message]).map(({ id, name, arguments: args }) => present({ id, name, args }));
    this.openInLatestTurn = new Set(calls);
    for (const call of calls.filter(({ id }) => id !== undefined).reverse()) {
      const sameId = this.openById.get(call.id) ?? [];
      sameId.push(call);
      this.openById.set(call.id, sameId);
    }
    const fields = {
      model_call: modelCall && present(modelCall),
      reasoning: joinText([message], 'reasoning'),
      response: joinText([message]),
      tool_calls: unlessEmpty(calls),
      other_output: unlessEmpty(message.parts.flatMap((part) => (part.type === 'other' ? [part.value] : []))),
    };
    this.addRecord(fields, timestamp);
  }

  private addRecord(fields: Fields, timestamp: Json | undefined): void {
    const isFirst = !this.records.some(({ subagent }) => subagent === undefined);
    this.records.push(
      present({
        ...this.everyTurn,
        ...this.firstTurn,
        timestamp: validTime(timestamp),
        system: isFirst ? joinText(this.system) : undefined,
        input: joinText(this.asked),
        context: this.unplaced.length > 0 ? this.history.map(asSent) : undefined,
        ...fields,
      }),
    );
    this.firstTurn = {};
    this.asked = [];
    this.unplaced = [];
  }

  private callAnsweredBy(result: ResultPart): JsonObject | undefined {
    const named = this.openById.get(result.id)?.at(-1);
    if (named) return named;
    const withoutId = [...this.openInLatestTurn].filter(({ id }) => id === undefined || result.id === undefined);
    return withoutId.find(({ name }) => name === result.name) ?? withoutId[0];
  }

  private answer(result: ResultPart, { durationMs }: Details): void {
    const call = this.callAnsweredBy(result);
    if (!call) {
      this.unplaced.push({ role: 'tool', parts: [result] });
      return;
    }
    const sameId = this.openById.get(call.id);
    sameId?.splice(sameId.lastIndexOf(call), 1);
    this.openInLatestTurn.delete(call);
    const error = result.isError ? describeFailure(result.response) : undefined;
    Object.assign(call, present({ result: result.response, error, duration_ms: durationMs }));
  }
}

export interface ImportedRun {
  /** The id that the file gives the session, if any. */
  id: Json | undefined;
  /** What makes the id of a run that has none, with the experiment. */
  content: Json;
  records: JsonObject[];
  /** Fields that describe the whole session. */
  about: Fields;
  /** Tells apart the files that feed one session. */
  part?: string;
  firstTurn?: number;
}

/** Each record's id is its place, so a file that has grown since its last import updates its session. */
export function runArrivals(run: ImportedRun, experiment: string | undefined): Arrival[] {
  const { content, records, part = 'turn', firstTurn = 1 } = run;
  const sessionId = asText(run.id) ?? contentId('run', [content, experiment ?? null]);
  const about = present(run.about);
  return [
    ...records.map((record, i) => ({ id: `${part}-${i + 1}`, turn: firstTurn + i, ...record })),
    ...(Object.keys(about).length > 0 ? [{ id: `${part}-about`, ...about }] : []),
  ].map((record) => readTurnRecord({ session_id: sessionId, ...record }));
}

/** A benchmark's verdict. */
export function outcomeOf(reward: number | undefined): string | undefined {
  if (reward === undefined) return undefined;
  return Math.abs(reward - 1) < 1e-6 ? 'success' : 'failure';
}
