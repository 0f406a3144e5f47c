import type { Json } from '../json/values.ts';
import type { Message } from '../messages/types.ts';
import { indexable, TEXT_BOUNDARY } from '../search/words.ts';
import { TextMap } from '../text-map.ts';
import type { Statement } from './assemble.ts';
import { payloadOf } from './context.ts';
import { searchedText } from './search-text.ts';
import type { Call } from './step.ts';

/** Only this much of a session's distinct text is indexed. */
const MAX_INDEXED_LENGTH = 16_000_000;
const BASE64_RUN = /[A-Za-z0-9+/=]{200,2000}/g;

/** Visits the searched texts of an event, but not those of messages in `seen`, to which it adds the others. */
function visitTexts({ step, feedback }: Statement, seen: Set<Message>, visit: (text: string) => void): void {
  const add = (...values: (Json | undefined)[]) => {
    for (const value of values) if (value !== undefined) visit(searchedText(value));
  };
  const addCall = (call: Call) => add(call.name, call.args, call.result, call.error);
  const addMessage = (message: Message) => {
    if (seen.has(message)) return;
    seen.add(message);
    for (const part of message.parts) {
      // Images and other attachments are never search text.
      if (part.type !== 'other') add(part.type === 'tool_call' ? part.name : undefined, payloadOf(part));
    }
  };
  add(feedback?.comment);
  if (!step) return;
  const { record } = step;
  add(step.remains?.title, record?.userText, record?.system, record?.extra, record?.error, step.planState, step.error);
  step.input?.forEach(addMessage);
  step.output?.forEach(addMessage);
  step.calls?.forEach(addCall);
  if (step.tool) addCall(step.tool);
  for (const note of step.notes ?? []) add(note.text, note.data);
  for (const { comment } of step.feedback ?? []) add(comment);
}

/** The texts of one session that the search index holds. Each goes in once, when the first event that has it comes. */
export class IndexedTexts {
  private readonly messages = new Set<Message>();
  private readonly texts = new TextMap<true>();
  private room = MAX_INDEXED_LENGTH;

  /** Returns what is new in these events, ready for the index. */
  add(statements: Iterable<Statement>): string {
    const fresh: string[] = [];
    const keep = (text: string) => {
      if (this.room <= 0 || this.texts.get(text)) return;
      this.texts.set(text, true);
      const words = (text.length > 10_000 ? text.replace(BASE64_RUN, ' ') : text).slice(0, this.room);
      this.room -= words.length;
      fresh.push(indexable(words));
    };
    for (const statement of statements) visitTexts(statement, this.messages, keep);
    return fresh.join(TEXT_BOUNDARY);
  }
}

/** Whether the new version of an event lacks a text of the old one, which must then leave the index. */
export function losesText(before: Statement, after: Statement): boolean {
  const seen = new Set<Message>();
  const kept = new Set<string>();
  let lost = false;
  visitTexts(after, seen, (text) => kept.add(text));
  visitTexts(before, seen, (text) => {
    lost ||= !kept.has(text);
  });
  return lost;
}
