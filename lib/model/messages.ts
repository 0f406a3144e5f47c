import type { Json } from '../json/values.ts';

export type TextPart = { type: 'text' | 'reasoning'; content: string };
export type CallPart = { type: 'tool_call'; id?: string; name: string; arguments?: Json };
export type ResultPart = { type: 'tool_call_response'; id?: string; name?: string; response: Json; isError?: boolean };
/** An image, a file or anything else, as it was sent. */
export type OtherPart = { type: 'other'; value: Json };
export type Part = TextPart | CallPart | ResultPart | OtherPart;

/** `role` is system, user, assistant or tool, unless the sender has a word of its own. */
export type Message = { role: string; parts: Part[] };

export type ToolDefinition = { name: string; description?: string; parameters?: Json };

export function textMessage(role: string, content: string): Message {
  return { role, parts: [{ type: 'text', content }] };
}

export function joinText(messages: readonly Message[], type: TextPart['type'] = 'text'): string | undefined {
  let joined: string | undefined;
  for (const { parts } of messages) {
    for (const part of parts) {
      if (part.type === type && /\S/.test(part.content))
        joined = joined === undefined ? part.content : `${joined}\n\n${part.content}`;
    }
  }
  return joined;
}

export function partsOf<T extends Part['type']>(messages: readonly Message[], type: T): (Part & { type: T })[] {
  const found: Part[] = [];
  for (const { parts } of messages) for (const part of parts) if (part.type === type) found.push(part);
  return found as (Part & { type: T })[];
}

export function callParts(messages: readonly Message[]): CallPart[] {
  return partsOf(messages, 'tool_call');
}
