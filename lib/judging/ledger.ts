import type { JudgeError, JudgeRun } from '../api/judges.ts';
import { isoTime, MINUTE } from '../units.ts';

interface StoredError extends JudgeError {
  /** The one that the score would have had. */
  source: string;
  /** The settings under which it would be paid for and fail again, if it is of that kind. */
  recursUnder?: string;
}

/** What is stored of a judge's work, beside its scores. */
export interface Ledger {
  run: JudgeRun | null;
  /** Spent on watching, on this day in UTC. */
  spending: { day: string; usd: number };
  /** Newest first. */
  errors: StoredError[];
}

/** Watching looks at this many of the newest matches, so as many errors must be remembered. */
export const WATCHED_SESSIONS = 1000;
/** After its first and its second error; after the third, watching leaves a session alone. */
const RETRY_WAITS_MS = [MINUTE, 30 * MINUTE];

const dayOf = (now: number) => isoTime(now).slice(0, 10);

export const emptyLedger = (): Ledger => ({ run: null, spending: { day: '', usd: 0 }, errors: [] });

export const spentToday = ({ spending }: Pick<Ledger, 'spending'>, now: number) =>
  spending.day === dayOf(now) ? spending.usd : 0;

export function addSpending(ledger: Pick<Ledger, 'spending'>, usd: number, now: number): void {
  ledger.spending = { day: dayOf(now), usd: spentToday(ledger, now) + usd };
}

export const errorOf = ({ errors }: Ledger, sessionId: string, source: string) =>
  errors.find((error) => error.sessionId === sessionId && error.source === source);

export function clearError(ledger: Ledger, sessionId: string): void {
  ledger.errors = ledger.errors.filter((error) => error.sessionId !== sessionId);
}

export function addError(ledger: Ledger, error: Omit<StoredError, 'attempts' | 'at'>, now: number): void {
  const { sessionId, source } = error;
  const attempts = (errorOf(ledger, sessionId, source)?.attempts ?? 0) + 1;
  clearError(ledger, sessionId);
  ledger.errors = [{ ...error, attempts, at: isoTime(now) }, ...ledger.errors].slice(0, WATCHED_SESSIONS);
}

export function mayRetry(error: StoredError | undefined, settings: string, now: number): boolean {
  if (error?.recursUnder) return error.recursUnder !== settings;
  return !error || now >= Date.parse(error.at) + (RETRY_WAITS_MS[error.attempts - 1] ?? Infinity);
}
