import type { TurnOutline } from '../../lib/api/session.ts';

/** A pause this long between turns is drawn as a fold. */
const IDLE_MS = 30_000;
/** This share of the width is split evenly, so that the quickest turn can still be seen and hit. */
const EVEN_SHARE = 0.3;
const FOLD_WIDTH = 0.012;
const MOST_FOLDS_WIDTH = 0.15;

/** Positions are fractions of the whole width. */
export interface Cell {
  start: number;
  width: number;
  /** The idle time folded away just before this cell; 0 for none. */
  idleMs: number;
}

export interface Timeline {
  cells: Cell[];
  foldWidth: number;
}

type Timing = Pick<TurnOutline, 'startMs' | 'durationMs'>;

function durationOf(turn: Timing, next: Timing | undefined): number | null {
  if (turn.durationMs !== null) return Math.max(0, turn.durationMs);
  if (turn.startMs === null || !next || next.startMs === null) return null;
  const untilNext = next.startMs - turn.startMs;
  return untilNext >= 0 && untilNext < IDLE_MS ? untilNext : null;
}

function idleTimes(turns: Timing[]): number[] {
  let busyUntil: number | null = null;
  return turns.map(({ startMs, durationMs }) => {
    if (startMs === null) return 0;
    const idle = startMs - (busyUntil ?? startMs);
    busyUntil = Math.max(busyUntil ?? startMs, startMs + (durationMs ?? 0));
    return idle >= IDLE_MS ? idle : 0;
  });
}

/** Gives each turn a width by its time. A turn of unknown length is as wide as the median one. */
export function layOutTimeline(turns: Timing[]): Timeline {
  const durations = turns.map((turn, position) => durationOf(turn, turns[position + 1]));
  const known = durations.filter((ms) => ms !== null).sort((a, b) => a - b);
  const median = known[known.length >> 1] ?? 0;
  const total = durations.reduce<number>((sum, ms) => sum + (ms ?? median), 0);
  const idle = idleTimes(turns);
  const folds = idle.filter(Boolean).length;
  const foldWidth = Math.min(FOLD_WIDTH, MOST_FOLDS_WIDTH / folds);
  const room = 1 - folds * foldWidth;
  const even = 1 / turns.length;

  let end = 0;
  const cells = durations.map((ms, position) => {
    const idleMs = idle[position] ?? 0;
    const byTime = total > 0 ? (ms ?? median) / total : even;
    const width = room * (EVEN_SHARE * even + (1 - EVEN_SHARE) * byTime);
    const start = idleMs ? end + foldWidth : end;
    end = start + width;
    return { start, width, idleMs };
  });
  return { cells, foldWidth };
}

/** The index of the turn at a fraction of the width. A fold belongs to the turn after it. */
export function turnAt({ cells }: Timeline, fraction: number): number {
  const position = cells.findIndex((cell) => fraction < cell.start + cell.width);
  return position === -1 ? cells.length : position + 1;
}
