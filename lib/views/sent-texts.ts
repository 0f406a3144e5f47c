import type { Turn } from '../api/session.ts';

/** A turn whose parsed JSON is again the text that was sent, for showing to people. `write` can tidy that text. */
export function withSentTexts(turn: Turn, write = (text: string) => text): Turn {
  const { asSent, toolCalls, notes, extra } = turn;
  if (!asSent) return turn;
  const sent = (path: string, value: unknown) => (asSent[path] === undefined ? value : write(asSent[path]));
  return {
    ...turn,
    toolCalls: toolCalls.map((call, i) => ({
      ...call,
      args: sent(`toolCalls.${i}.args`, call.args),
      result: sent(`toolCalls.${i}.result`, call.result),
    })),
    notes: notes.map((note, i) => ({ ...note, data: sent(`notes.${i}.data`, note.data) })),
    extra: extra && Object.fromEntries(Object.entries(extra).map(([key, value]) => [key, sent(`extra.${key}`, value)])),
  };
}
