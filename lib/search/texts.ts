import type { Match } from '../api/inspection.ts';
import { withoutColours } from '../error-text.ts';
import { exactOf } from '../json/as-sent.ts';
import { type Exact, Fields, Numeral } from '../json/exact.ts';
import { decodeJson } from '../json/parse.ts';
import type { Json } from '../json/values.ts';
import { payloadOf } from '../model/context.ts';
import type { Message } from '../model/messages.ts';
import type { Session } from '../model/session.ts';

/** JSON inside other text does not parse, but its escapes can still be read. */
function unescaped(text: string): string {
  if (!text.includes('\\') || !text.includes('"')) return text;
  return text.replace(/\\(?:u([0-9a-fA-F]{4})|[nrt]|\\)/g, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
}

/** Visits the texts, numbers and keys inside a value, decoding JSON inside strings. */
export function visitTexts(value: Json | undefined, visit: (text: string) => void, decodesLeft = 3): void {
  const decoded = decodesLeft > 0 ? decodeJson(value) : value;
  const left = decoded === value ? decodesLeft : decodesLeft - 1;
  if (Array.isArray(decoded)) for (const item of decoded) visitTexts(item, visit, left);
  else if (typeof decoded === 'object' && decoded !== null) {
    for (const key in decoded) {
      visit(key);
      visitTexts(decoded[key], visit, left);
    }
  } else if (decoded !== undefined && decoded !== null) visit(unescaped(String(decoded)));
}

/** A value as one text that reads as the replay shows it: `cabin: economy, seats: 2`. */
export function searchedText(value: Json | Exact | undefined, decodesLeft = 3): string {
  if (value instanceof Numeral) return value.text;
  const decoded = decodesLeft > 0 && typeof value === 'string' ? decodeJson(value) : value;
  if (typeof decoded === 'string') return withoutColours(unescaped(decoded));
  if (typeof decoded !== 'object' || decoded === null) return decoded === undefined ? '' : String(decoded);
  const left = decoded === value ? decodesLeft : decodesLeft - 1;
  const written = exactOf(decoded) ?? decoded;
  const items = Array.isArray(written)
    ? written.map((item) => searchedText(item, left))
    : (written instanceof Fields ? written.entries : Object.entries(written)).map(
        ([key, item]) => `${key}: ${searchedText(item, left)}`,
      );
  return items.join(', ');
}

export interface SearchedValue extends Pick<Match, 'turn' | 'layer'> {
  value: Json | undefined;
}

/** Everything in a session that search reads, in order. */
export function searchedValues(session: Session): SearchedValue[] {
  const all: SearchedValue[] = [];
  const add = (turn: number | null, layer: Match['layer'], ...values: (Json | undefined)[]) => {
    for (const value of values) if (value !== undefined) all.push({ turn, layer, value });
  };
  const seen = new Set<Message | string | undefined>();
  for (const turn of session.turns) {
    const { index, context = [], system } = turn;
    add(index, 'conversation', turn.input, turn.response);
    add(index, 'reasoning', turn.reasoning, turn.planState);
    for (const call of turn.calls) add(index, 'execution', call.name, call.args, call.result, call.error);
    for (const note of turn.notes ?? []) add(index, 'execution', note.text, note.data);
    add(index, 'state', turn.extra, seen.has(system) ? undefined : system);
    seen.add(system);
    for (const message of context) {
      if (seen.has(message)) continue;
      seen.add(message);
      for (const part of message.parts)
        if (part.type !== 'other' && part.type !== 'tool_call') add(index, 'state', payloadOf(part));
    }
    add(index, 'feedback', turn.modelCall?.error);
  }
  for (const step of session.steps)
    if (step.kind !== 'model' && step.kind !== 'tool') add(null, 'feedback', step.error);
  for (const run of session.runs) add(run.turns.at(-1)?.index ?? null, 'feedback', run.error);
  for (const { turn, comment } of session.feedback) add(turn, 'feedback', comment);
  return all;
}
