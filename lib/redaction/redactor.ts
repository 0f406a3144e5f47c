import { statedSessionId } from '../dialects/index.ts';
import type { SkeletonEvent, TraceEvent } from '../events/types.ts';
import { type Json, type JsonObject, setKey } from '../json/values.ts';
import type { Step } from '../session/step.ts';
import { commonPrefixLength } from '../text.ts';
import { anyOf, type RedactionKind, RULES, type Rule, SECRET_FIELD } from './rules.ts';

/** No rule needs more than this to recognise a match, so a known-clean prefix is skipped up to here. */
const LOOK_BEHIND = 512;
const SHORTEST_MATCH = 6;
const STRUCTURAL_FIELDS = new Set([
  'type',
  'id',
  'traceId',
  'spanId',
  'parentSpanId',
  'turnId',
  'findingId',
  'start',
  'end',
  'time',
]);
const STEP_IDS = new Set(['id', 'sessionId', 'traceId', 'parentId']);

/** Texts often hold JSON, where the "n" of "\n" or the digits of "\u00e9" belong to the escape. */
const ESCAPE_REST = /^(?:[nrtbf]|u[0-9a-fA-F]{4})/;

function applyRule(text: string, { label, pattern, cue, confirm }: Rule): string {
  if (!occursFrom(cue, text, 0)) return text;
  let result = '';
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const start = Math.max(copied, match.index - (match.groups?.lead?.length ?? 0));
    const found = text.slice(start, pattern.lastIndex);
    const before = text.slice(Math.max(0, start - 6), start);
    if (confirm && !confirm(found)) continue;
    const kept = match.groups?.keep ?? (before.endsWith('\\') ? (ESCAPE_REST.exec(found)?.[0] ?? '') : '');
    // A bare number in JSON must stay a number, or the text around it would no longer parse.
    const isJsonNumber = /^\d+$/.test(found) && /": ?$/.test(before);
    result += text.slice(copied, start) + kept + (isJsonNumber ? '0' : `[redacted ${label}]`);
    copied = pattern.lastIndex;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

function occursFrom(pattern: RegExp, text: string, from: number): boolean {
  pattern.lastIndex = from;
  return pattern.test(text);
}

/** Redacts the events of one request. */
export class Redactor {
  private readonly rules: Rule[];
  private readonly anyCue: RegExp;
  private readonly anyRule: RegExp;
  private readonly secrets: boolean;
  private readonly lastClean = new Map<string, string>();
  private readonly keys = new Map<string, { name: string; secret: boolean }>();
  /** The spans of a request share their resource and scope. */
  private readonly shared = new Map<JsonObject, JsonObject>();
  private sessionId: string | undefined;

  constructor(kinds: readonly RedactionKind[]) {
    this.rules = kinds.flatMap((kind) => RULES[kind]);
    this.anyCue = anyOf(this.rules.map(({ cue }) => cue.source));
    this.anyRule = anyOf(this.rules.map(({ pattern }) => pattern.source.replace(/\?<\w+>/, '?:')));
    this.secrets = kinds.includes('secrets');
  }

  event(event: TraceEvent, addressId: string): TraceEvent {
    if (this.rules.length === 0) return event;
    if (event.type === 'skeleton') {
      this.sessionId = event.step.sessionId ?? addressId;
      const step = this.object(event.step, STEP_IDS) as Step;
      return { ...(this.object({ ...event, step: null }, STRUCTURAL_FIELDS) as SkeletonEvent), step };
    }
    this.sessionId = 'attributes' in event ? statedSessionId(event) : addressId;
    return this.object(event, STRUCTURAL_FIELDS) as TraceEvent;
  }

  private value(value: Json, key: string, secret: boolean): Json {
    if (typeof value === 'string') {
      if (value === this.sessionId || value === '') return value;
      return secret ? '[redacted secret]' : this.text(value, key);
    }
    if (typeof value === 'number') {
      if ((!secret && value < 1e13) || String(value) === this.sessionId) return value;
      return secret ? '[redacted secret]' : this.text(String(value), key) === String(value) ? value : '[redacted card]';
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.value(item, key, secret));
      return items.some((item, i) => item !== value[i]) ? items : value;
    }
    if (key !== 'resource' && key !== 'scope') return this.object(value);
    const redacted = this.shared.get(value) ?? this.object(value);
    this.shared.set(value, redacted);
    return redacted;
  }

  /** The object itself if nothing in it is redacted. */
  private object(object: JsonObject, keptFields?: ReadonlySet<string>): JsonObject {
    let changes: Map<string, [name: string, value: Json]> | undefined;
    for (const key in object) {
      const sent = object[key];
      if (sent === undefined || keptFields?.has(key)) continue;
      const { name, secret } = this.key(key);
      const value = this.value(sent, key, secret);
      if (name !== key || value !== sent) changes = (changes ?? new Map()).set(key, [name, value]);
    }
    if (!changes) return object;
    const copy: JsonObject = {};
    const uses = new Map<string, number>();
    for (const entry of Object.entries(object)) {
      const [name, value] = changes.get(entry[0]) ?? entry;
      let unique = name;
      while (Object.hasOwn(copy, unique)) {
        const number = (uses.get(name) ?? 1) + 1;
        uses.set(name, number);
        unique = `${name} ${number}`;
      }
      setKey(copy, unique, value);
    }
    return copy;
  }

  private key(key: string): { name: string; secret: boolean } {
    let known = this.keys.get(key);
    if (!known) {
      known = { name: this.text(key, ''), secret: this.secrets && SECRET_FIELD.test(key) };
      this.keys.set(key, known);
    }
    return known;
  }

  private text(text: string, key: string): string {
    if (text.length < SHORTEST_MATCH) return text;
    const long = text.length > LOOK_BEHIND;
    const clean = long ? commonPrefixLength(this.lastClean.get(key) ?? '', text) : 0;
    const from = Math.max(0, clean - LOOK_BEHIND);
    const suspect = occursFrom(this.anyCue, text, from) && occursFrom(this.anyRule, text, from);
    const redacted = suspect ? this.rules.reduce(applyRule, text) : text;
    if (long && redacted === text) this.lastClean.set(key, text);
    return redacted;
  }
}
