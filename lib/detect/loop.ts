import { distinct, groupBy } from '../collections.ts';
import type { SessionTurn } from '../model/session.ts';
import type { Scanner } from '../scan.ts';
import { type Detector, type Evidence, lineOfWork } from './detector.ts';
import { describeLoop, isPause, type Loop, LoopWatch, type WatchedCall } from './loop-watch.ts';
import { isStillPending, sameButForNoise } from './noise.ts';
import { describeThoughts, ThoughtWatch } from './thought-watch.ts';

type Watched = WatchedCall & { turn: SessionTurn };

/** A loop that a call completed, or a streak of turns whose thoughts circle, on one line of work. */
type Sign = { line: string; loop?: Loop<Watched>; streak?: SessionTurn[] };

const signsOfLoops: Scanner<SessionTurn, Sign> = (found, undoLog) => {
  const lines = new Map<
    string,
    { calls: LoopWatch<Watched>; thoughts: ThoughtWatch<SessionTurn>; isPolling: boolean }
  >();
  return (turn) => {
    const line = lineOfWork(turn);
    const watches = lines.get(line) ?? {
      calls: new LoopWatch(sameButForNoise),
      thoughts: new ThoughtWatch(),
      isPolling: false,
    };
    lines.set(line, watches);
    undoLog.onRewind(watches.calls.mark());
    undoLog.onRewind(watches.thoughts.mark());
    for (const { name, args, result, error } of turn.remains ? [] : turn.calls) {
      // Calls whose arguments were withheld cannot be compared. A turn record without any has none.
      const comparable = args !== undefined || turn.fromRecord;
      const call = { turn, name, args, result, error };
      const waits = isStillPending(call) || (watches.isPolling && isPause(call));
      undoLog.set(watches, 'isPolling', waits);
      const loop = watches.calls.add(comparable && !waits ? call : { turn, name });
      if (loop) found.push({ line, loop });
    }
    const streak = watches.thoughts.add(turn);
    if (streak && !watches.isPolling) found.push({ line, streak });
  };
};

function callLoops(signs: Sign[]): Evidence[] {
  const loops: { rule: Loop<Watched>['rule']; calls: Set<Watched>; last: Watched }[] = [];
  for (const { loop: found } of signs) {
    const watched = found?.calls.at(-1);
    if (!found || !watched) continue;
    // One that begins before the last has ended is the same loop going on.
    const open = loops.at(-1);
    const [first = watched] = found.calls;
    if (!open || first.turn.index > open.last.turn.index) {
      loops.push({ rule: found.rule, calls: new Set(found.calls), last: watched });
      continue;
    }
    if (
      found.rule === 'cycle' ||
      watched.name !== open.last.name ||
      (found.rule === 'repeat' && !open.calls.has(first))
    )
      open.rule = 'cycle';
    for (const member of found.calls) open.calls.add(member);
    open.last = watched;
  }
  return loops.map(({ rule, calls }) => {
    const inOrder = [...calls].sort((a, b) => a.turn.index - b.turn.index);
    return {
      kind: 'loop',
      rule,
      turns: distinct(inOrder.map(({ turn }) => turn)),
      message: describeLoop({ rule, calls: inOrder }),
    };
  });
}

function thoughtLoops(signs: Sign[], explained: Set<SessionTurn>): Evidence[] {
  return distinct(signs.map(({ streak }) => streak))
    .filter((streak) => !streak.some((turn) => explained.has(turn)))
    .map((streak) => ({ kind: 'loop', rule: 'thoughts', turns: streak, message: describeThoughts(streak) }));
}

export const detectLoops: Detector = ({ turns }, resume) =>
  [...groupBy(resume(signsOfLoops, turns), ({ line }) => line).values()].flatMap((own) => {
    const loops = callLoops(own);
    return [...loops, ...thoughtLoops(own, new Set(loops.flatMap((loop) => loop.turns)))];
  });
