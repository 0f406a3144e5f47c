import { asText, type Json } from '../../json/values.ts';
import type { Attributes } from '../../model/events.ts';
import { type Message, textMessage } from '../../model/messages.ts';
import { firstText } from '../attributes.ts';

const PLACEHOLDERS = new Set(['<REDACTED>', '[REDACTED]']);
const USER_KEYS = ['user.id', 'user.email', 'user.account_id'];

/** Text that was really sent, as opposed to the placeholder for text that was withheld. */
export function sentText(value: Json | undefined): string | undefined {
  const text = asText(value);
  return text === undefined || PLACEHOLDERS.has(text) ? undefined : text;
}

export function said(role: string, value: Json | undefined): Message[] | undefined {
  const text = sentText(value);
  return text === undefined ? undefined : [textMessage(role, text)];
}

export function reportsFailure({ success }: Attributes): boolean {
  return success === false || success === 'false';
}

export function userOf(attributes: Attributes): string | undefined {
  return firstText(attributes, USER_KEYS);
}

export function rejection(source: Json | undefined): string {
  const by = asText(source);
  return by ? `Rejected (${by})` : 'Rejected';
}

/** Model calls and tool calls have ids from different makers, which must not meet. */
export function callKey(kind: 'model' | 'tool', id: string | undefined): string | undefined {
  return id && `${kind} ${id}`;
}
