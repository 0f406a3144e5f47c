import { isoTime, MINUTE } from '../units.ts';
import type { JudgeError, JudgeRun } from './api.ts';

interface StoredError extends JudgeError {
  /** The `source` that the score would have had, which names the rubric, the model and the state of the session. */
  source: string;
  /** Set for an error that would only be paid for again, such as a cut reply: the hash of the settings that cause it. */
  recursUnder?: string;
}

export interface JudgeRequest {
  limit: number;
  /** Also scores the sessions that have their score. */
  again: boolean;
  /** The query that the run's count of failures goes by. It changes with the rubric, the model and the pass score. */
  failing?: string;
}

export type JudgeProgress = Omit<JudgeRun, 'state' | 'problem' | 'spentUsd'>;

/** What a judge's job remembers, beside the scores. */
export interface JudgeState {
  /** Newest first. */
  errors: StoredError[];
  /** What holds up watching. It counts only while the judge's `settings` stay the same. */
  blocked: { message: string; settings: string; since?: number; until: number } | null;
}

/** Watching looks at this many of the newest matches, so as many errors must be remembered. */
export const WATCHED_SESSIONS = 1000;
/** After its first and its second error; after the third, watching leaves a session alone. */
const RETRY_WAITS_MS = [MINUTE, 30 * MINUTE];

export const errorOf = ({ errors }: JudgeState, sessionId: string, source: string) =>
  errors.find((error) => error.sessionId === sessionId && error.source === source);

export function clearError(state: JudgeState, sessionId: string): void {
  state.errors = state.errors.filter((error) => error.sessionId !== sessionId);
}

export function addError(state: JudgeState, error: Omit<StoredError, 'attempts' | 'at'>, now: number): void {
  const { sessionId, source } = error;
  const attempts = (errorOf(state, sessionId, source)?.attempts ?? 0) + 1;
  clearError(state, sessionId);
  state.errors = [{ ...error, attempts, at: isoTime(now) }, ...state.errors].slice(0, WATCHED_SESSIONS);
}

export function mayRetry(error: StoredError | undefined, settings: string, now: number): boolean {
  if (error?.recursUnder) return error.recursUnder !== settings;
  return !error || now >= Date.parse(error.at) + (RETRY_WAITS_MS[error.attempts - 1] ?? Infinity);
}
