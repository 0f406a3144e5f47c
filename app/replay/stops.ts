import type { Run, SessionDetail } from '../../lib/api/session.ts';
import { isProblem, type TurnEntry } from './recording.ts';

/** A run that failed or paused before it had a turn. */
export interface EmptyRun extends Run {
  number: number;
  /** The last turn before it; 0 when there is none. */
  afterTurn: number;
  /** Since the start of the session. */
  startMs: number | null;
}

/** A place where the playhead can stand. */
export type Stop = TurnEntry | EmptyRun;

export const isRun = <Other extends object>(item: EmptyRun | Other): item is EmptyRun => 'afterTurn' in item;

export const stopName = (stop: Stop) => (isRun(stop) ? `Run ${stop.number}` : `Turn ${stop.index}`);

export function emptyRunsOf({ runs, session }: Pick<SessionDetail, 'runs' | 'session'>): EmptyRun[] {
  let afterTurn = 0;
  return runs.flatMap((run, position) => {
    afterTurn += run.turnCount;
    if (run.turnCount > 0 || (run.error === null && !run.paused)) return [];
    const startMs = run.startedAt === null ? null : Date.parse(run.startedAt) - Date.parse(session.startedAt);
    return [{ ...run, number: position + 1, afterTurn, startMs }];
  });
}

/** Puts each run after the last item that starts at or before its `afterTurn`. */
export function withRuns<Item extends object>(items: Item[], runs: EmptyRun[], turnOf: (item: Item) => number) {
  const placeOf = (item: Item | EmptyRun) => (isRun(item) ? item.afterTurn + 0.5 : turnOf(item));
  return [...items, ...runs].sort((a, b) => placeOf(a) - placeOf(b));
}

/** A problem that names no turn lies in the last failed run without turns, if there is one. */
export function problemStop(stops: Stop[], { problem }: SessionDetail['session']): Stop | undefined {
  if (!problem) return undefined;
  return stops.findLast((stop) =>
    isRun(stop) ? problem.turn === null && stop.error !== null : stop.index === problem.turn,
  );
}

/** The next stop with an error, a finding or the session's stated problem, starting over after the last. */
export function nextProblem(stops: Stop[], position: number, stated: Stop | undefined): Stop | undefined {
  const wentWrong = (stop: Stop) => stop === stated || (isRun(stop) ? stop.error !== null : isProblem(stop));
  return stops.slice(position + 1).find(wentWrong) ?? stops.find(wentWrong);
}
