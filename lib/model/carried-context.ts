import type { Message } from './messages.ts';
import type { SentContext } from './session.ts';

export const isSystem = ({ role }: Message) => role === 'system';

/** The whole of a context that may have come in pieces. The latest piece with a system prompt replaces earlier prompts. */
export function wholeContext(latest: SentContext): Message[] {
  if (!latest.contextBefore) return latest.context ?? [];
  const pieces: Message[][] = [];
  for (let link: SentContext | undefined = latest; link; link = link.contextBefore) pieces.push(link.context ?? []);
  const system = pieces.slice(0, -1).find((piece) => piece.some(isSystem));
  const all = pieces.reverse().flat();
  return system ? [...system.filter(isSystem), ...all.filter((message) => !isSystem(message))] : all;
}
