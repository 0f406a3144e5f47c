import type { Limits } from '../api/settings.ts';
import { concatMap, groupBy } from '../collections.ts';
import { displayText } from '../json/values.ts';
import type { SessionRun, SessionTurn } from '../model/session.ts';
import type { Call, Step } from '../model/step.ts';
import type { Scanner } from '../scan.ts';
import type { FindingKind } from '../vocabulary.ts';
import { plainQuotes } from './wording.ts';

export interface Subject {
  runs: readonly SessionRun[];
  turns: readonly SessionTurn[];
  steps: readonly Step[];
  limits: Limits;
}

export interface Evidence {
  kind: FindingKind;
  /** Which of the kind's rules fired. */
  rule: string;
  turns: SessionTurn[];
  message: string;
}

/** Runs a scanner over a list, going on from where it got to when the session was last looked at. */
export type Resume = <Item, Found>(scanner: Scanner<Item, Found>, items: readonly Item[]) => readonly Found[];

/** Pure, and near-linear in the length of the session. Whatever reads content goes through `resume`. */
export type Detector = (subject: Subject, resume: Resume) => Evidence[];

export interface PlacedCall {
  turn: SessionTurn;
  call: Call;
}

/** The calls whose content is still there, in order. */
export function callsIn(turns: readonly SessionTurn[]): PlacedCall[] {
  const calls: PlacedCall[] = [];
  for (const turn of turns) if (!turn.remains) for (const call of turn.calls) calls.push({ turn, call });
  return calls;
}

/** Top-level agents share one line of work across hand-offs; each sub-agent task has its own. */
export const lineOfWork = (turn: SessionTurn) => (turn.depth === 0 ? '' : turn.thread);

/** A tool's name as lower-case words between spaces, whatever its case style. */
export function nameWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z0-9]+/g, ' ')
    .toLowerCase();
}

/** The start of what a call gave back, as text. */
export function openingOf({ result, error }: Call, length: number): string {
  return `${error?.slice(0, length) ?? ''} ${displayText(result)?.slice(0, length) ?? ''}`.trim();
}

/** What a run's own agent said last, if it then stopped. */
export function finalAnswer({ turns }: SessionRun): { turn: SessionTurn; text: string } | undefined {
  const turn = turns.findLast(({ depth }) => depth === 0);
  const stopped =
    turn?.calls.every(({ result, error }) => (result ?? error) !== undefined) &&
    (turn.calls.length === 0 || turn.fromRecord || !turn.modelCall);
  return turn?.response !== undefined && stopped ? { turn, text: plainQuotes(turn.response) } : undefined;
}

/** One sign of something that may show several times in a session. */
export interface Sighting extends Omit<Evidence, 'kind'> {
  subject: string;
}

/** Makes one piece of evidence of the sightings of each subject. */
export function gather(kind: FindingKind, sightings: readonly Sighting[]): Evidence[] {
  return Array.from(groupBy(sightings, ({ subject }) => subject).values(), (own) => {
    const [{ rule, message }] = own as [Sighting];
    return { kind, rule, message, turns: concatMap(own, ({ turns }) => turns) };
  });
}

/** A scanner that looks at each call by itself. */
export function eachCall<Found>(look: (placed: PlacedCall) => Found | undefined): Scanner<SessionTurn, Found> {
  return (found) => (turn) => {
    if (turn.remains) return;
    for (const call of turn.calls) {
      const seen = look({ turn, call });
      if (seen) found.push(seen);
    }
  };
}
