import type { Json } from '../json/values.ts';
import type { Message } from '../model/messages.ts';

const mix = (hash: number, value: number) => (Math.imul(hash, 31) + value) & 0x3fffffff;

/** A number made from the lengths of its texts and the ids of its calls. */
function outlineOf({ role, parts }: Message): number {
  let hash = role.length;
  for (const part of parts) {
    if (part.type === 'text' || part.type === 'reasoning') hash = mix(hash, part.content.length);
    else if ('id' in part && part.id)
      for (let at = 0; at < part.id.length; at++) hash = mix(hash, part.id.charCodeAt(at));
  }
  return hash;
}

type Fields = Record<string, Json | undefined>;

const sameJson = (a: Json | undefined, b: Json | undefined) => a === b || JSON.stringify(a) === JSON.stringify(b);

function samePart(own: Fields, other: Fields = {}): boolean {
  for (const key in own) if (!sameJson(own[key], other[key])) return false;
  for (const key in other) if (own[key] === undefined && other[key] !== undefined) return false;
  return true;
}

const sameMessage = (a: Message, b: Message) =>
  a.role === b.role && a.parts.length === b.parts.length && a.parts.every((part, i) => samePart(part, b.parts[i]));

/** Gives equal messages one object. Most are told apart by their outline, which spares serialising them. */
export class MessagePool {
  private readonly byOutline = new Map<number, Message | Map<string, Message>>();

  share(message: Message): Message {
    const outline = outlineOf(message);
    const alike = this.byOutline.get(outline);
    if (!alike) {
      this.byOutline.set(outline, message);
      return message;
    }
    if (!(alike instanceof Map) && sameMessage(alike, message)) return alike;
    const byJson = alike instanceof Map ? alike : new Map([[JSON.stringify(alike), alike]]);
    this.byOutline.set(outline, byJson);
    const json = JSON.stringify(message);
    const known = byJson.get(json);
    if (!known) byJson.set(json, message);
    return known ?? message;
  }
}
