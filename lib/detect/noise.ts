import { decodeJson } from '../json/parse.ts';
import { canonicalJson, displayText, isObject, type Json } from '../json/values.ts';
import { holdsMark } from '../redaction/mark.ts';
import { nameWords } from './detector.ts';
import { sameRequest, sameResult, type WatchedCall } from './loop-watch.ts';

/* What differs between two results of one request although nothing new was learned. */

const MAX_LENGTH = 50_000;

/** Fields that describe the call, and not what it found. */
const NOISY_FIELD =
  /\b(?:(?:request|req|trace|span|correlation|response|call|query|search|invocation) id|timestamp|ts|time|now|(?:checked|fetched|retrieved|generated|served|queried) at|elapsed|took|duration|latency|ms|attempts?|retry|retries|nonce|etag|seq|sequence|counter|rate ?limit|as of|(?:call|request) (?:count|number)|(?:quota|calls|requests|credits) (?:remaining|left))\b/;

const NOISE = new RegExp(
  [
    '\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d[\\d:.]{0,13}',
    '\\b\\d\\d?:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?|(?<=as of )\\d\\d?:\\d\\d',
    '\\b1\\d{9}(?:\\d{3})?\\b',
    '\\b\\d{1,9}(?:\\.\\d{1,9})? ?(?:[mµn]?s|secs?|seconds?|milliseconds?)\\b',
    '\\b\\d{1,9} (?:minutes?|hours?) ago',
    '\\b[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b',
    '\\b0x[\\da-f]{6,16}\\b',
    '\\b(?:(?:request|req|trace|correlation|ray|reference|ref)[ _-]?(?:id)?|(?<=[[(])id)[:=#_ -]{1,3}(?=[a-z-]{0,40}\\d)[\\w-]{1,64}',
    '\\b(?:attempt|retry|try|call|pid)[:=# ]{1,3}\\d{1,9}',
  ].join('|'),
  'gi',
);

function quiet(value: Json): Json {
  if (typeof value === 'string') return value.replace(NOISE, '#');
  if (Array.isArray(value)) return value.map(quiet);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(
    ([key, item]) => typeof item === 'object' || !NOISY_FIELD.test(nameWords(key)),
  );
  return Object.fromEntries(kept.map(([key, item]) => [key, quiet(item)]));
}

/** The id of a reply as a whole, unlike those of the things in it. */
const withoutOwnId = (result: Json) =>
  isObject(result) && typeof result.id === 'string' ? { ...result, id: null } : result;

const gists = new WeakMap<WatchedCall, string | undefined>();

/** Undefined where nothing but times and ids is left, as in a clock's answer or a new record's: those are the news. */
function gistOf(call: WatchedCall): string | undefined {
  if (!gists.has(call)) {
    const said = [withoutOwnId(decodeJson(call.result) ?? null), call.error ?? null];
    const isReadable = canonicalJson(said).length <= MAX_LENGTH && !holdsMark(said) && !saysPending(call);
    const gist = isReadable ? quiet(said) : [];
    gists.set(call, saysSomething(gist) ? canonicalJson(gist) : undefined);
  }
  return gists.get(call);
}

function saysSomething(value: Json): boolean {
  if (typeof value === 'string') return /\p{L}{2}/u.test(value);
  if (value === null || typeof value !== 'object') return value !== null;
  return Object.values(value).some((item) => (Array.isArray(item) && item.length === 0) || saysSomething(item));
}

export const sameButForNoise = (a: WatchedCall, b: WatchedCall) =>
  sameResult(a, b) || (sameRequest(a, b) && gistOf(a) !== undefined && gistOf(a) === gistOf(b));

const WAITING =
  '(?:pending|queued|submitted|running|processing|(?:\\w{1,20}_)?in[ _-]progress|waiting|starting|not (?:yet )?(?:ready|done|finished))';
const PENDING = new RegExp(
  `^\\W{0,3}(?:\\w+ (?:\\S+ )?)?${WAITING}(?:$|[.,:;!…]| ?[(-])|(?:status|state|phase)\\W{1,5}${WAITING}\\b|\\b(?:still|is) ${WAITING}\\b|"(?:done|ready|finished|completed?)":\\s*false`,
  'i',
);
const MAX_STATUS_LENGTH = 2000;
const JOB = /\b(?:job|task|build|run|poll|wait|progress|operation|deploy(?:ment)?|export|batch)s?\b/;

function saysPending({ result, error }: WatchedCall): boolean {
  if (error !== undefined || (typeof result === 'string' && result.length > MAX_STATUS_LENGTH)) return false;
  const text = displayText(result) ?? '';
  return text.length <= MAX_STATUS_LENGTH && PENDING.test(text);
}

/**
 * A job has said that it is not done yet, so asking again is what the agent should do. A booking can be pending too, and
 * asking for the very same answer is then a loop, so the call must name a job.
 */
export function isStillPending(call: WatchedCall): boolean {
  const names = [call.name, ...(isObject(call.args) ? Object.keys(call.args) : [])];
  return names.some((name) => JOB.test(nameWords(name))) && saysPending(call);
}
