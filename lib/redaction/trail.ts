import { applyEdits, type Edit } from './text.ts';

/*
 * Every model call repeats the conversation. A scan from left to right leaves a trail, and the scan of a text that
 * opens the same way takes over the steps that the difference cannot change. The result is that of scanning afresh.
 */

/** What a scan did from one find on. */
export interface Step<State> {
  start: number;
  edits: Edit[];
  /** How far the scan had read by the end of this step, short looks ahead aside. */
  reach: number;
  /** What the scan needs to go on after this step. */
  state: State;
}

/** More than any short look ahead, not counting white space. */
const LOOK_PAST = 1000;
/** Finds closer than this make one step, so that a trail is small beside its text. */
const STEP_LENGTH = 256;

const isSpace = (code: number) => code <= 32 || (code > 127 && /\s/.test(String.fromCharCode(code)));
const QUOTE = 34;

/** Where the run of characters that holds `at` begins. Spaces and double quotes part runs, and no name has either. */
export function runStart(text: string, at: number): number {
  let start = at;
  while (start > 0 && !isSpace(text.charCodeAt(start - 1)) && text.charCodeAt(start - 1) !== QUOTE) start--;
  return start;
}

/**
 * If two texts share their first `shared` characters, a scan that has not read past the result does the same in both.
 * A pattern may run over any length of white space, or of one word, before it fails.
 */
export function settledLength(text: string, shared: number): number {
  let at = runStart(text, shared);
  for (let left = LOOK_PAST; left > 0 && at > 0; at--) if (!isSpace(text.charCodeAt(at - 1))) left--;
  return runStart(text, at);
}

export class Trail<State> {
  readonly steps: Step<State>[];
  /** The last step that was taken over. */
  readonly resumed: Step<State> | undefined;
  /** The scan resumes at this position. Between that step and here, there is nothing to redact. */
  readonly searchFrom: number;

  /** `earlier` is the trail of the same scan in another text, and `settled` their `settledLength`. */
  constructor(earlier: readonly Step<State>[] = [], settled = 0) {
    this.steps = earlier.slice(0, earlier.findLastIndex(({ reach }) => reach < settled) + 1);
    this.resumed = this.steps.at(-1);
    this.searchFrom = Math.min(settled, earlier[this.steps.length]?.start ?? settled);
  }

  add(start: number, edits: Edit[], reach: number, state: State): void {
    const last = this.steps.at(-1);
    if (!last || last === this.resumed || start - last.start > STEP_LENGTH) {
      this.steps.push({ start, edits: edits.slice(), reach, state });
      return;
    }
    for (const edit of edits) last.edits.push(edit);
    last.reach = reach;
    last.state = state;
  }

  edits(): Edit[] {
    const all: Edit[] = [];
    for (const { edits } of this.steps) for (const edit of edits) all.push(edit);
    return all;
  }

  applyTo(text: string): string {
    const edits = this.edits();
    return edits.length > 0 ? applyEdits(text, edits) : text;
  }
}
