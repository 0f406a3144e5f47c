import { hash } from 'node:crypto';
import { DAY, MINUTE } from '../units.ts';

/** What is kept and for how long. Waits are milliseconds since a session's last event arrived. */
export interface Policy {
  sampleRate: number;
  slowPercentile: number;
  idle: number;
  hold: number;
  hot: number;
  hotFailed: number;
  retention: number | null;
  maxDisk: number | null;
}

export const DEFAULT_POLICY: Policy = {
  sampleRate: 0.05,
  slowPercentile: 95,
  idle: 5 * MINUTE,
  hold: 7 * DAY,
  hot: 7 * DAY,
  hotFailed: 90 * DAY,
  retention: null,
  maxDisk: null,
};

/** How long a session must be quiet before its verdict. */
export const holdOf = ({ hold, idle }: Policy) => Math.max(hold, idle);

/**
 * A number in [0, 1) that decides whether a session is in the random sample. The salt keeps senders from choosing ids
 * that get in.
 */
export function drawFor(salt: string, project: string, sessionId: string): number {
  return Number.parseInt(hash('sha256', `${salt}\n${project}\n${sessionId}`).slice(0, 12), 16) / 2 ** 48;
}
