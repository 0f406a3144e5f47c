import type { Message } from '../../lib/alerts/rule.ts';
import { SECOND } from '../../lib/units.ts';
import { counters } from '../metrics/counters.ts';
import { bodyFor } from './forms.ts';

/** Well within a lease, so that no other server can send the same message meanwhile. */
const TIMEOUT_MS = 10 * SECOND;

export interface Failure {
  error: string;
  retryAfterMs?: number;
}

export const masked = (url: string) => `${new URL(url).origin}/…`;

async function attempt(url: string, message: Message, timeoutMs: number): Promise<Failure | undefined> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const { ok, status, headers, body } = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'idempotency-key': message.id },
      body: JSON.stringify('text' in message ? { text: message.text } : bodyFor(url, message)),
      redirect: 'manual',
      signal,
    });
    await body?.cancel().catch(() => {});
    if (ok) return undefined;
    const cure =
      status < 400 ? 'Redirects are not followed: give the final URL.' : status < 429 ? 'Check its URL.' : '';
    const retryAfterMs = SECOND * Number(headers.get('retry-after')) || 0;
    return { error: `The webhook answered ${status}. ${cure}`.trim(), retryAfterMs };
  } catch (error) {
    if (signal.aborted) return { error: `The webhook gave no answer in ${timeoutMs / SECOND} s.` };
    const { code = 'no connection' } = (error as { cause?: NodeJS.ErrnoException }).cause ?? {};
    return { error: `The webhook cannot be reached (${code}). Check its URL.` };
  }
}

/** Resolves to the failure, if any. That quotes neither the reply nor an error's message: both can hold the URL. */
export async function post(url: string, message: Message, timeoutMs = TIMEOUT_MS): Promise<Failure | undefined> {
  const failure = await attempt(url, message, timeoutMs);
  counters.alertMessages.inc({ kind: message.kind, result: failure ? 'failed' : 'sent' });
  return failure;
}
