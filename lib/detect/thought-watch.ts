import { holdsMark } from '../redaction/mark.ts';
import { isAcknowledgement, sameRequest, sameResult, type WatchedCall } from './loop-watch.ts';
import { overlap, wordsOf } from './rewording.ts';

/* The loop rule for reasoning. The client's circuit breaker bundles this file, so it imports no package. */

const CIRCLING_THOUGHTS = 4;
const MIN_THOUGHT_WORDS = 4;

export interface WatchedTurn {
  input?: string;
  reasoning?: string;
  calls: readonly WatchedCall[];
}

function learnedNothing(call: WatchedCall, before: WatchedCall | undefined): boolean {
  if (!before || (call.result ?? call.error) === undefined || !sameResult(call, before)) return false;
  return sameRequest(call, before) || !isAcknowledgement(call);
}

/** The same thought again, with nothing learned since the turn before and no new word from the user. */
function circles({ input, reasoning, calls }: WatchedTurn, previous: WatchedTurn): boolean {
  if (!reasoning || !previous.reasoning || input !== undefined || calls.length !== previous.calls.length) return false;
  if (!calls.every((call, i) => learnedNothing(call, previous.calls[i]))) return false;
  if (holdsMark(reasoning)) return false;
  const words = wordsOf(reasoning);
  const sameNumbers = reasoning.match(/\d+/g)?.join() === previous.reasoning.match(/\d+/g)?.join();
  return words.size >= MIN_THOUGHT_WORDS && sameNumbers && overlap(words, wordsOf(previous.reasoning), Math.max) >= 0.7;
}

/** Takes one agent's turns in order. */
export class ThoughtWatch<T extends WatchedTurn> {
  private streak: T[] = [];

  /** Returns a function that takes back the turns added since. */
  mark(): () => void {
    const { streak } = this;
    const { length } = streak;
    return () => {
      streak.length = length;
      this.streak = streak;
    };
  }

  /** Returns the circling turns once there are enough; the same list, grown, for as long as it goes on. */
  add(turn: T): T[] | undefined {
    const previous = this.streak.at(-1);
    if (!previous || !circles(turn, previous)) this.streak = [];
    return this.streak.push(turn) >= CIRCLING_THOUGHTS ? this.streak : undefined;
  }
}

export function describeThoughts({ length }: readonly WatchedTurn[]): string {
  return `The agent thought the same thing ${length} times and learned nothing new`;
}
