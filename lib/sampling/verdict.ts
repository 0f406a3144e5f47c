import { type Session, turnFailed } from '../session/model.ts';
import type { SessionFigures } from '../session/summarize.ts';
import { percentile } from '../statistics.ts';
import { DAY } from '../units.ts';
import { KEEP_REASONS, type KeepReason, type Outcome } from '../vocabulary.ts';

export const BASELINE_WINDOW_MS = 7 * DAY;
export const WARMUP_SESSIONS = 100;

/** Sessions kept for these stay hot for `--hot-failed`. */
export const FAILURE_REASONS: readonly KeepReason[] = ['error', 'feedback', 'finding'];

/** How one agent's sessions of the last seven days went. */
export interface Baseline {
  sessions: number;
  /** Latencies from here up are slow. Null when none is. */
  slowFromMs: number | null;
  mostlyIncomplete: boolean;
}

/** The reasons to keep a session that lie in its own events. */
export function evidenceOf(session: Session, figures: SessionFigures): KeepReason[] {
  const failed = session.turns.some(turnFailed) || session.steps.some((step) => step.error !== undefined);
  return reasonsWhere({
    error: failed || figures.outcome === 'failure',
    feedback: session.feedback.some(({ negative }) => negative),
    finding: figures.findings.length > 0,
    eval: figures.taskId !== null,
  });
}

export interface Standing {
  outcome: Outcome;
  latencyMs: number | null;
  /** A salted hash of the id, in [0, 1). */
  draw: number;
}

/** The reasons that depend on other sessions and on settings. The verdict fixes them. */
export function circumstancesOf(
  { outcome, latencyMs, draw }: Standing,
  baseline: Baseline,
  sampleRate: number,
): KeepReason[] {
  return reasonsWhere({
    slow: latencyMs !== null && baseline.slowFromMs !== null && latencyMs >= baseline.slowFromMs,
    sample: draw < sampleRate,
    warmup: baseline.sessions < WARMUP_SESSIONS,
    unfinished: outcome === 'paused' || (outcome === 'incomplete' && !baseline.mostlyIncomplete),
  });
}

export const isUnfinished = (outcome: string) => outcome === 'incomplete' || outcome === 'running';

export function slowThreshold(ascending: Float64Array, percent: number): number | null {
  // The nearest-rank percentile, which is itself slow: that rounds towards keeping.
  const threshold = percentile(ascending, percent);
  if (threshold === null) return null;
  const lastTied = ascending.lastIndexOf(threshold);
  const isUsual = (lastTied - ascending.indexOf(threshold) + 1) * 2 > ascending.length;
  return isUsual ? (ascending[lastTied + 1] ?? null) : threshold;
}

function reasonsWhere(holds: Partial<Record<KeepReason, boolean>>): KeepReason[] {
  return KEEP_REASONS.filter((reason) => holds[reason]);
}

export function reasonBits(reasons: readonly KeepReason[]): number {
  return reasons.reduce((bits, reason) => bits | (1 << KEEP_REASONS.indexOf(reason)), 0);
}

export function reasonsFromBits(bits: number): KeepReason[] {
  return KEEP_REASONS.filter((_, position) => bits & (1 << position));
}
