import type { RecorderOptions } from './api.ts';

const LIMITS = { maxQueueRecords: 10_000, maxQueueBytes: 32 * 1024 * 1024, flushTimeoutMs: 3000 };
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export type Settings = typeof LIMITS & {
  url: string;
  headers: Record<string, string>;
  /** Why nothing can be sent, if so. */
  fault?: string;
};

function faultOf(url: string, key: string): string | undefined {
  // The message quotes neither the URL nor the key, because both may hold secrets.
  if (!/^https?:\/\/[^/@?#]+(\/[^?#]*)?$/i.test(url) || !URL.canParse(url)) {
    return 'The url option, or TURNREEL_URL, must look like http://localhost:4318, with no password or query.';
  }
  if (!/^[!-~]*$/.test(key)) return 'The key option, or TURNREEL_KEY, holds a space or a character that no key has.';
  return undefined;
}

export function readSettings(
  options: RecorderOptions,
  env: Record<string, string | undefined>,
  complain: (message: string) => void,
): Settings {
  const limit = (name: keyof typeof LIMITS) => {
    const value = options[name] ?? LIMITS[name];
    if (typeof value === 'number' && value > 0) return Math.min(value, MAX_TIMER_MS);
    complain(`${name} must be a number above zero. Using ${LIMITS[name]}.`);
    return LIMITS[name];
  };
  const url = String(options.url || env.TURNREEL_URL || 'http://localhost:4318')
    .trim()
    .replace(/\/+$/, '');
  const key = String(options.key ?? env.TURNREEL_KEY ?? '').trim();
  return {
    url,
    headers: { 'content-type': 'application/x-ndjson', ...(key && { authorization: `Bearer ${key}` }) },
    fault: faultOf(url, key),
    maxQueueRecords: limit('maxQueueRecords'),
    maxQueueBytes: limit('maxQueueBytes'),
    flushTimeoutMs: limit('flushTimeoutMs'),
  };
}
