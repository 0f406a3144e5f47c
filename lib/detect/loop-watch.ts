import { canonicalJson, displayText, isObject, type Json } from '../json/values.ts';
import { holdsMark } from '../redaction/mark.ts';
import { foundNothing, isEnumeration, isRewording } from './rewording.ts';

/* The loop rules, call by call. The client's circuit breaker bundles this file, so it imports no package. */

const WINDOW = 20;
const REPEATS = 3;
const REWORDINGS = 4;
const MAX_CYCLE_LENGTH = 100;
const ACKNOWLEDGES =
  /^$|^(true|null|\{\})$|code\W+0\b|\b(ok|done|success\w*|saved|sent|noted|added|created|updated|deleted|removed|recorded|logged|no output)\b/i;

export interface WatchedCall {
  name: string;
  args?: Json;
  result?: Json;
  error?: string;
}

export interface Loop<T> {
  rule: 'repeat' | 'cycle' | 'reworded';
  calls: T[];
}

/** Equal in any key order, leaving aside the keys that `ignored` matches. */
function sameValue(a: Json | undefined, b: Json | undefined, ignored?: RegExp): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameValue(item, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!sameValue(a[key], b[key]) && !ignored?.test(key)) return false;
  return Object.keys(a).length === Object.keys(b).length;
}

/** A number that is the same for equal values, and seldom for others. It reads little of a long text. */
function sketchOf(value: Json | undefined): number {
  if (typeof value === 'number') return value | 0;
  let sketch = 0;
  if (typeof value === 'string') {
    const stride = 1 + (value.length >> 5);
    for (let at = value.length - 1; at >= 0; at -= stride) sketch = (Math.imul(sketch, 31) + value.charCodeAt(at)) | 0;
  } else if (typeof value === 'object' && value !== null)
    for (const item of Object.values(value)) sketch = (sketch + sketchOf(item)) | 0;
  return sketch;
}

const TIMING = /^duration_?ms$/i;

/* Calls that read alike once redacted may have differed, so they never count as the same. */
export const sameResult = (a: WatchedCall, b: WatchedCall) =>
  a.error === b.error && sameValue(a.result, b.result, TIMING) && !holdsMark(a.result) && !holdsMark(a.error);
export const sameRequest = (a: WatchedCall, b: WatchedCall) =>
  a.name === b.name && sameValue(a.args ?? {}, b.args ?? {}) && !holdsMark(a.args);

/** Many different writes are all answered "ok", and that is progress. */
export function isAcknowledgement({ name, result, error }: WatchedCall): boolean {
  if (error !== undefined || foundNothing(result) || /search|find|query|lookup|grep|retriev/i.test(name)) return false;
  const text = displayText(result) ?? '';
  return text.length < 300 && ACKNOWLEDGES.test(text);
}

export const isPause = ({ name }: WatchedCall) => /sleep|wait|pause|delay/i.test(name);

/** A pause between the calls of a poll whose answer changes. */
function isPauseInPolling(call: WatchedCall, window: readonly WatchedCall[]): boolean {
  if (!isPause(call)) return false;
  const [latest, ...earlier] = window.filter(({ name }) => name !== call.name).reverse();
  return (
    latest !== undefined &&
    earlier.some((poll) => (holdsMark(latest.args) || sameRequest(poll, latest)) && !sameResult(poll, latest))
  );
}

/** The calls that are linked to the last by a chain of rewordings. */
function rewordingsOf<T extends WatchedCall>(alike: readonly T[]): T[] {
  const linked = new Set(alike.slice(-1));
  for (const member of linked)
    for (const other of alike) if (!linked.has(other) && isRewording(other.args, member.args)) linked.add(other);
  return alike.filter((call) => linked.has(call));
}

/** Takes one agent's calls in order, and says when the latest completes a loop. */
export class LoopWatch<T extends WatchedCall> {
  private recent: T[] = [];
  /** Those of the recent calls' requests, which spare comparing most of them. */
  private sketches: number[] = [];
  private cycle = { length: 0, matched: 0 };

  constructor(private readonly sameAnswer = sameResult) {}

  /** Returns a function that takes back the calls added since. */
  mark(): () => void {
    const { recent, sketches, cycle } = this;
    const { length } = recent;
    return () => {
      recent.length = length;
      sketches.length = length;
      Object.assign(this, { recent, sketches, cycle });
    };
  }

  /** A call with no result and no error says nothing: it could be polling. */
  add(call: T): Loop<T> | undefined {
    const known = call.result !== undefined || call.error !== undefined;
    const isRepeat = (earlier: T | undefined) =>
      known && earlier !== undefined && sameRequest(earlier, call) && this.sameAnswer(earlier, call);
    const sketch = sketchOf(call.args) ^ sketchOf(call.name);
    if (this.cycle.length > 0 && isRepeat(this.recent.at(-this.cycle.length)))
      this.cycle = { length: this.cycle.length, matched: this.cycle.matched + 1 };
    else {
      const last = this.sketches.findLastIndex((other, i) => other === sketch && isRepeat(this.recent[i]));
      this.cycle = { length: last === -1 ? 0 : this.recent.length - last, matched: 1 };
    }
    this.sketches.push(sketch);
    if (this.recent.push(call) > 2 * REPEATS * MAX_CYCLE_LENGTH) {
      this.recent = this.recent.slice(-REPEATS * MAX_CYCLE_LENGTH);
      this.sketches = this.sketches.slice(-REPEATS * MAX_CYCLE_LENGTH);
    }
    if (!known) return undefined;

    const { length, matched } = this.cycle;
    if (length > 1 && length <= MAX_CYCLE_LENGTH && matched >= (REPEATS - 1) * length) {
      return { rule: 'cycle', calls: this.recent.slice(-REPEATS * length) };
    }
    const alike = this.recent
      .slice(-WINDOW)
      .filter((earlier) => earlier.name === call.name && this.sameAnswer(earlier, call));
    if (alike.length < REPEATS) return undefined;
    const repeats = alike.filter((earlier) => sameRequest(earlier, call));
    if (repeats.length >= REPEATS)
      return isPauseInPolling(call, this.recent.slice(-WINDOW)) ? undefined : { rule: 'repeat', calls: repeats };
    if (alike.length < REWORDINGS || isAcknowledgement(call) || holdsMark(call.args)) return undefined;
    const reworded = rewordingsOf(alike.filter(({ args }) => !holdsMark(args)));
    const requests = reworded.map(({ args }) => args);
    if (reworded.length < REWORDINGS || new Set(requests.map(canonicalJson)).size <= 2) return undefined;
    const getsNowhere = call.error !== undefined || foundNothing(call.result);
    return getsNowhere || !isEnumeration(requests) ? { rule: 'reworded', calls: reworded } : undefined;
  }
}

export function describeLoop({ rule, calls }: Loop<WatchedCall>): string {
  const names = [...new Set(calls.map(({ name }) => name))];
  const shown = names.slice(0, 5).join(', ') + (names.length > 5 ? ' and more' : '');
  if (rule === 'reworded') return `${shown} was called ${calls.length} times in other words, with the same result`;
  if (rule === 'repeat') return `${shown} was called ${calls.length} times with the same arguments and result`;
  return `${calls.length} calls of ${shown} went round in a cycle, with the same arguments and results`;
}
