import type { APICallError } from 'ai';
import { TurnreelError } from '../../lib/errors.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';

/** The prompt or the reply did not fit a limit. The same call would be paid for and cut again. */
export class CutShort extends TurnreelError {
  constructor(message: string) {
    super('unavailable', message);
  }
}

/** Gemini answers a bad key with 400, as Anthropic does an empty account. OpenAI answers that with 429. */
const ACCOUNT_FAULT = new RegExp(
  [
    'API_KEY_(INVALID|EXPIRED)|API key (not valid|expired)|(incorrect|invalid) API key|FAILED_PRECONDITION',
    'credit balance|API usage limits|insufficient_quota|billing_hard_limit|model_not_found',
    '"quotaId":\\s*"[^"]*PerDay',
  ].join('|'),
  'i',
);
const ABOUT_SCHEMAS = /response_format|json_schema|grammar/i;
const LONGEST_WAIT_MS = 5 * MINUTE;

type Refusal = Pick<APICallError, 'statusCode' | 'responseHeaders' | 'responseBody'>;

function waitOf({ responseHeaders, responseBody = '' }: Refusal, now: number): number {
  // Gemini's RetryInfo, in the body, is rounded down to whole seconds.
  const [, delay] = /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody) ?? [];
  if (delay) return (Number(delay) + 1) * SECOND;
  const header = responseHeaders?.['retry-after'] ?? '0';
  return (Number.isNaN(Number(header)) ? Date.parse(header) - now : Number(header) * SECOND) || 0;
}

/** The provider gave no reply. */
export class ProviderFailure extends TurnreelError {
  /** That of its refusal, if it made one. */
  readonly status?: number;
  readonly retryAfterMs: number;
  /** A bad key, no credit, a used-up quota or an unknown model: every other call would be refused too. */
  readonly refusesAll: boolean;
  /** The same call may do better after a wait. */
  readonly mayPass: boolean;
  /** It may do better without a schema for its reply. Servers that take none have no common way to say so. */
  readonly mayBeSchema: boolean;

  constructor(message: string, refusal: Refusal, now: number) {
    super('unavailable', message);
    const { statusCode: status = 0, responseBody: body = '' } = refusal;
    this.status = refusal.statusCode;
    this.retryAfterMs = waitOf(refusal, now);
    this.refusesAll =
      [401, 402, 403, 404].includes(status) ||
      (status < 500 && ACCOUNT_FAULT.test(body)) ||
      this.retryAfterMs > LONGEST_WAIT_MS;
    this.mayPass = !this.refusesAll && (status === 0 || status >= 500 || [408, 409, 429].includes(status));
    this.mayBeSchema = !this.refusesAll && ([400, 422].includes(status) || ABOUT_SCHEMAS.test(body));
  }
}

export const refusesAll = (error: unknown): error is ProviderFailure =>
  error instanceof ProviderFailure && error.refusesAll;
