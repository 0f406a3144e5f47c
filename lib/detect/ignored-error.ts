import { groupBy } from '../collections.ts';
import type { SessionRun } from '../model/session.ts';
import { holdsMark } from '../redaction/mark.ts';
import type { Scanner } from '../scan.ts';
import { excerpt } from '../text.ts';
import {
  callsIn,
  type Detector,
  eachCall,
  finalAnswer,
  gather,
  lineOfWork,
  nameWords,
  type PlacedCall,
  type Sighting,
} from './detector.ts';
import { sameRequest } from './loop-watch.ts';
import { CLAIMS_SUCCESS, sentencesOf } from './wording.ts';

const LOOK_AHEAD = 20;
const TRANSIENT =
  /time[d ]*out|temporar|rate.?limit|too many|try again|retry|unavailable|overloaded|connection|ECONN|\b(429|50[0234])\b/i;
const ONLY_LOOKS = /\b(get|read|list|search|find|lookup|fetch|think|view|show|check|calculate|grep|glob)\b/;

const ADMITS_FAILURE =
  /\b(errors?|fail\w*|unable|cannot|sorry|apolog\w+|unfortunately|however|(an?|some) (issue|problem)|(could|can|did|was|were|is|has|have|wo) ?n[o']?t|can't|declined|rejected|denied)\b/i;

/** The failed call that a run's answer stands on: nothing came after it but looking around. */
function lastFailure(run: SessionRun): PlacedCall | undefined {
  const calls = callsIn(run.turns.filter(({ depth }) => depth === 0));
  const position = calls.findLastIndex(({ call }) => call.error !== undefined);
  const failed = calls[position];
  if (!failed) return undefined;
  const isLook = ({ call }: PlacedCall) => ONLY_LOOKS.test(nameWords(call.name));
  const madeGood = (later: PlacedCall) =>
    sameRequest(later.call, failed.call) ||
    (later.call.name === failed.call.name && holdsMark(failed.call.args)) ||
    (later.turn !== failed.turn && (isLook(failed) || !isLook(later)));
  return calls.slice(position + 1).some(madeGood) ? undefined : failed;
}

/** The same call again, when nothing that could change its result has happened since. */
function unchangedRepeat(calls: PlacedCall[], position: number): PlacedCall | undefined {
  const [failed, ...later] = calls.slice(position, position + LOOK_AHEAD);
  if (!failed) return undefined;
  for (const next of later) {
    if (next.turn.runId !== failed.turn.runId) return undefined;
    if (next.turn === failed.turn) continue;
    if (sameRequest(next.call, failed.call)) {
      // Trying again is the right answer to a passing fault, if it works.
      return next.call.error === undefined && TRANSIENT.test(failed.call.error ?? '') ? undefined : next;
    }
    if (next.call.error === undefined && !ONLY_LOOKS.test(nameWords(next.call.name))) return undefined;
  }
  return undefined;
}

function repeatedFailures(calls: PlacedCall[]): Sighting[] {
  const found: Sighting[] = [];
  calls.forEach(({ turn, call }, position) => {
    const comparable = call.error !== undefined && (call.args !== undefined || turn.fromRecord);
    const repeat = comparable ? unchangedRepeat(calls, position) : undefined;
    if (!repeat) return;
    const message = `${call.name} failed and was called again unchanged: ${excerpt(call.error ?? '', 100)}`;
    found.push({ subject: call.name, rule: 'repeated', message, turns: [turn, repeat.turn] });
  });
  return found;
}

const claimsOfSuccess: Scanner<SessionRun, Sighting> = (found) => (run) => {
  const answer = finalAnswer(run);
  const failed = answer && lastFailure(run);
  if (!answer || !failed || ADMITS_FAILURE.test(answer.text)) return;
  if (!sentencesOf(answer.text).some((sentence) => CLAIMS_SUCCESS.test(sentence))) return;
  const message = `The answer claims success, but ${failed.call.name} failed: ${excerpt(failed.call.error ?? '', 100)}`;
  found.push({ subject: `run ${run.id}`, rule: 'claimed_success', message, turns: [failed.turn, answer.turn] });
};

const failedCalls = eachCall(({ call }) => (call.error === undefined ? undefined : call));

export const detectIgnoredErrors: Detector = ({ runs, turns }, resume) => {
  if (resume(failedCalls, turns).length === 0) return [];
  const lines = [...groupBy(callsIn(turns), ({ turn }) => lineOfWork(turn)).values()];
  return gather('ignored_error', [...lines.flatMap(repeatedFailures), ...resume(claimsOfSuccess, runs)]);
};
