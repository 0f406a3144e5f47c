import type { RoutineRating } from '../feedback/routine.ts';
import { percentile } from '../statistics.ts';
import { DAY } from '../units.ts';
import { KEEP_REASONS, type KeepReason } from '../vocabulary.ts';

export const BASELINE_WINDOW_MS = 7 * DAY;
export const WARMUP_SESSIONS = 100;
/** A sender that puts a pod's name in its agent's would otherwise be warming up for ever. */
export const WARMUP_AGENTS = 100;
/** An agent that has just become faster is measured against this many of its latest sessions. */
export const LATEST_SESSIONS = 1000;

/** Sessions kept for these stay hot for `--hot-failed`. */
export const FAILURE_REASONS: readonly KeepReason[] = ['error', 'feedback', 'finding'];

/** How the recent sessions of an agent, or of a whole project, went. */
export interface Baseline {
  sessions: number;
  /** Latencies from here up are slow. Null when none is. */
  slowFromMs: number | null;
  mostlyIncomplete: boolean;
  warmingUp: boolean;
  /** The unread ratings that most of the sessions have. */
  routineRatings: RoutineRating[];
}

/** Set beside the bits of the reasons: whether such a rating keeps its session depends on the agent's other ratings. */
export const HAS_UNREAD_RATING = 1 << 30;

export const isUnfinished = (outcome: string) => outcome === 'incomplete' || outcome === 'running';

export function slowThreshold(ascending: Float64Array, percent: number): number | null {
  // The nearest-rank percentile, which is itself slow: that rounds towards keeping.
  const threshold = percentile(ascending, percent);
  if (threshold === null) return null;
  const lastTied = ascending.lastIndexOf(threshold);
  const isUsual = (lastTied - ascending.indexOf(threshold) + 1) * 2 > ascending.length;
  return isUsual ? (ascending[lastTied + 1] ?? null) : threshold;
}

export function reasonsWhere(holds: Partial<Record<KeepReason, boolean>>): KeepReason[] {
  return KEEP_REASONS.filter((reason) => holds[reason]);
}

export function reasonBits(reasons: readonly KeepReason[]): number {
  return reasons.reduce((bits, reason) => bits | (1 << KEEP_REASONS.indexOf(reason)), 0);
}

export function reasonsFromBits(bits: number): KeepReason[] {
  return KEEP_REASONS.filter((_, position) => bits & (1 << position));
}
