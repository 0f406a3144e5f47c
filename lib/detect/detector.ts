import type { Limits } from '../api/settings.ts';
import { displayText } from '../json/values.ts';
import type { SessionRun, SessionTurn } from '../session/model.ts';
import type { Call, Step } from '../session/step.ts';
import type { FindingKind } from '../vocabulary.ts';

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

/** Pure, and near-linear in the length of the session. */
export type Detector = (subject: Subject) => Evidence[];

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
  return turn?.response !== undefined && stopped ? { turn, text: turn.response.replaceAll('’', "'") } : undefined;
}

/** Gathers the turns that show the same thing into one piece of evidence. */
export class Gathered {
  private readonly bySubject = new Map<string, Evidence>();

  constructor(private readonly kind: FindingKind) {}

  add(subject: string, rule: string, message: string, ...turns: SessionTurn[]): void {
    const known = this.bySubject.get(subject);
    if (known) known.turns.push(...turns);
    else this.bySubject.set(subject, { kind: this.kind, rule, message, turns });
  }

  all(): Evidence[] {
    return [...this.bySubject.values()];
  }
}
