import { statedSessionId } from '../dialects/index.ts';
import type { SkeletonEvent, TraceEvent } from '../events/types.ts';
import { type Json, type JsonObject, setKey } from '../json/values.ts';
import type { Step } from '../session/step.ts';
import { commonPrefixLength } from '../text.ts';
import { markOf, SECRET_MARK } from './mark.ts';
import { mentionsSecret, redactNamedValues, type Scanned } from './named-values.ts';
import { certaintyWithin, MAX_NAME_LENGTH, PAIR_NAME, PAIR_VALUE, type SecretName, secretNamed } from './names.ts';
import { anyOf, type RedactionKind, RULES, type Rule } from './rules.ts';
import { isSchema, isSecret, isSecretInList } from './values.ts';

/** No rule needs more than this to recognise a match, so a known-clean prefix is skipped up to here. */
const LOOK_BEHIND = 512;
const SHORTEST_MATCH = 6;
/** One replacement can change how the text around it reads, so a text is redacted until it stays the same. */
const MAX_PASSES = 4;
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

/** A bare number in JSON must become a string or stay a number, or the text around it would no longer parse. */
function numberMark(text: string, start: number, end: number, label: string): string {
  if (!/^(?:\s|\\+n)*[,\]}]/.test(text.slice(end, end + 80))) return markOf(label);
  const before = text.slice(Math.max(0, start - 80), start);
  // A quote has 0, 1, 3, 7… backslashes before it. Any others end the key.
  const length = /\w(\\*"):\s*$/.exec(before)?.[1]?.length ?? 0;
  const quote = '"'.padStart(length & -length, '\\');
  if (length > 0) return quote + markOf(label) + quote;
  return /(?:[[,]|":)(?:\s|\\+n)*-?$/.test(before) ? '0' : markOf(label);
}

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
    const replacement = /^\d+$/.test(found) ? numberMark(text, start, pattern.lastIndex, label) : markOf(label);
    result += text.slice(copied, start) + kept + replacement;
    copied = pattern.lastIndex;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

function occursFrom(pattern: RegExp, text: string, from: number): boolean {
  pattern.lastIndex = from;
  return pattern.test(text);
}

interface Key {
  /** The key itself, redacted. */
  name: string;
  secret?: SecretName;
  /** Its part in a pair such as `{name, value}`. */
  role?: 'name' | 'value';
}

function secretWithin(outer: SecretName, key: string): SecretName | undefined {
  const certainty = certaintyWithin(outer.certainty, key);
  return certainty && { name: outer.name, certainty };
}

/** The latest long text under each key that held nothing to redact. */
export type CleanTexts = Map<string, Scanned>;

/** Redacts the events of one request. */
export class Redactor {
  private readonly rules: Rule[];
  private readonly anyCue: RegExp;
  private readonly anyRule: RegExp;
  private readonly secrets: boolean;
  private lastClean: CleanTexts = new Map();
  private readonly ownClean = this.lastClean;
  private readonly keys = new Map<string, Key>();
  /** The spans of a request share their resource and scope. */
  private readonly shared = new Map<JsonObject, JsonObject>();
  private sessionId: string | undefined;

  constructor(kinds: readonly RedactionKind[]) {
    this.rules = kinds.flatMap((kind) => RULES[kind]);
    this.secrets = kinds.includes('secrets');
    this.anyCue = anyOf(this.rules.map(({ cue }) => cue.source));
    this.anyRule = anyOf(this.rules.map(({ pattern }) => pattern.source.replace(/\?<\w+>/, '?:')));
  }

  /** `clean` carries what is known of a trace from one request to the next. */
  event(event: TraceEvent, addressId: string, clean = this.ownClean): TraceEvent {
    this.lastClean = clean;
    if (this.rules.length === 0) return event;
    if (event.type === 'skeleton') {
      this.sessionId = event.step.sessionId ?? addressId;
      const step = this.object(event.step, STEP_IDS) as Step;
      return { ...(this.object({ ...event, step: null }, STRUCTURAL_FIELDS) as SkeletonEvent), step };
    }
    this.sessionId = 'attributes' in event ? statedSessionId(event) : addressId;
    return this.object(event, STRUCTURAL_FIELDS) as TraceEvent;
  }

  /** `secret` is the name that the value lies under, at any depth. */
  private value(value: Json, key: string, secret?: SecretName): Json {
    if (typeof value === 'string') {
      if (value === this.sessionId) return value;
      return secret && isSecret(value, secret) ? SECRET_MARK : this.text(value, key);
    }
    if (typeof value === 'number') {
      if ((!secret && value < 1e13) || String(value) === this.sessionId) return value;
      if (secret && isSecret(String(value), secret)) return SECRET_MARK;
      return this.text(String(value), key) === String(value) ? value : markOf('card');
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const items = value.map((item, i) =>
        this.value(item, key, secret?.certainty === 'certain' ? secret : (this.namedByItemBefore(value, i) ?? secret)),
      );
      return items.some((item, i) => item !== value[i]) ? items : value;
    }
    if (secret && !isSchema(Object.keys(value), value.type)) return this.object(value, undefined, secret);
    if (key !== 'resource' && key !== 'scope') return this.object(value);
    const redacted = this.shared.get(value) ?? this.object(value);
    this.shared.set(value, redacted);
    return redacted;
  }

  /** As in `["Authorization", "…"]` and `["login", "--password", "…"]`. */
  private namedByItemBefore(list: Json[], index: number): SecretName | undefined {
    const item = list[index];
    const secret = this.secrets && index > 0 && typeof item === 'string' && secretNamed(list[index - 1]);
    return secret && isSecretInList(item, secret) ? secret : undefined;
  }

  /** As in `{"name": "DB_PASSWORD", "value": "…"}`. A rating has that shape too, and is no secret whatever its name. */
  private namedBySibling(pair: JsonObject, value: Json): SecretName | undefined {
    if (pair.type === 'feedback' || (typeof value === 'number' && value <= 100)) return undefined;
    if (typeof value === 'string' && /^(?:pass(?:ed)?|fail(?:ed)?|up|down)$/i.test(value)) return undefined;
    return Object.keys(pair)
      .map((key) => (this.key(key).role === 'name' ? secretNamed(pair[key]) : undefined))
      .find(Boolean);
  }

  /** The object itself if nothing in it is redacted. */
  private object(object: JsonObject, keptFields?: ReadonlySet<string>, outer?: SecretName): JsonObject {
    let changes: Map<string, [name: string, value: Json]> | undefined;
    for (const key in object) {
      const sent = object[key];
      if (sent === undefined || keptFields?.has(key)) continue;
      const { name, secret: own, role } = this.key(key);
      const secret =
        outer?.certainty === 'certain'
          ? outer
          : (own ??
            (role === 'value' ? this.namedBySibling(object, sent) : undefined) ??
            (outer && secretWithin(outer, key)));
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

  private key(key: string): Key {
    let known = this.keys.get(key);
    if (!known) {
      known = { name: this.text(key, ''), secret: undefined, role: undefined };
      if (this.secrets) {
        known.secret = secretNamed(key.slice(-MAX_NAME_LENGTH));
        known.role = PAIR_NAME.test(key) ? 'name' : PAIR_VALUE.test(key) ? 'value' : undefined;
      }
      this.keys.set(key, known);
    }
    return known;
  }

  /** Every model call repeats the conversation, so what was clean under the same key a moment ago is not read again. */
  private text(text: string, key: string): string {
    if (text.length < SHORTEST_MATCH) return text;
    const long = text.length > LOOK_BEHIND;
    const last = long ? this.lastClean.get(key) : undefined;
    const shared = last ? commonPrefixLength(last.text, text) : 0;
    const known = last && (shared >= last.reach || last.text === text) ? last : undefined;
    const from = known ? Math.max(0, shared - LOOK_BEHIND) : 0;
    const suspect =
      (this.secrets && mentionsSecret(text, known ? Math.max(0, shared - MAX_NAME_LENGTH) : 0)) ||
      (occursFrom(this.anyCue, text, from) && occursFrom(this.anyRule, text, from));
    const result = suspect ? this.redact(text) : { text, reach: known?.reach ?? 0 };
    if (long && result.text === text) this.lastClean.set(key, result);
    return result.text;
  }

  private redact(sent: string): Scanned {
    let text = sent;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const named = this.secrets ? redactNamedValues(text) : { text, reach: 0 };
      const next = this.rules.reduce(applyRule, named.text);
      if (next === text) return named;
      text = next;
    }
    return { text, reach: text.length };
  }
}
