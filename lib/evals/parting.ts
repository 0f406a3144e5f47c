import type { Summary, ToolCall, Turn } from '../api/session.ts';
import { canonicalJson, type Json } from '../json/values.ts';

interface Trial {
  session: Pick<Summary, 'outcome'>;
  turns: Turn[];
}

export interface Parting {
  /** What differs first. 'unknown' if nothing known does, but content is missing. Null if nothing does. */
  cause: 'calls' | 'failedCall' | 'modelError' | 'recovery' | 'results' | 'words' | 'outcome' | 'unknown' | null;
  /** How many turns of each session come before they part. */
  before: [number, number];
  /** If a result parts them, how many turns come before their calls differ too. */
  beforeOtherCalls?: [number, number];
}

/** What is compared of a turn. Without `content`, only what every tier keeps. */
type Aspect = (turn: Turn, content: boolean) => unknown;

const textOf = (value: unknown) => canonicalJson((value ?? null) as Json);

/** Calls made together finish in any order, so they are compared as a set. */
const eachCall =
  (detail: (call: ToolCall, content: boolean) => unknown): Aspect =>
  ({ toolCalls }, content) =>
    toolCalls.map((call) => textOf([call.name, content ? call.args : null, detail(call, content)])).sort();

const callsOf = eachCall(() => null);
const failuresOf = eachCall(({ error }) => error !== null);
const resultsOf = eachCall(({ result, error }, content) => [content ? result : null, error]);
const modelFailed = ({ modelCall }: Turn) => Boolean(modelCall?.error);
const everythingOf: Aspect = (turn, content) => [
  content ? [turn.input, turn.response, turn.cut.map(({ length }) => length).sort()] : null,
  resultsOf(turn, content),
  modelFailed(turn),
];

const hasContent = ({ input, response, toolCalls }: Turn) =>
  input !== null || response !== null || toolCalls.some(({ args, result }) => (args ?? result ?? null) !== null);

/** The first position at which two lists of turns differ or one has ended. */
function firstDifference(left: Turn[], right: Turn[], aspect: Aspect): number | undefined {
  const longer = left.length > right.length ? left : right;
  const position = longer.findIndex((_, n) => {
    const own = left[n];
    const other = right[n];
    if (!own || !other) return true;
    const content = !own.sampledOut && !other.sampledOut;
    return textOf(aspect(own, content)) !== textOf(aspect(other, content));
  });
  return position < 0 ? undefined : position;
}

/** The turns that call tools, and a last one whose model call failed. */
const actsOf = (turns: Turn[]) =>
  turns.filter((turn) => turn.toolCalls.length > 0 || (turn === turns.at(-1) && modelFailed(turn)));

/** How many turns come before the act at `position`, leaving in sight the talk before it that is not the same. */
function beforeTalk(left: Turn[], right: Turn[], position: number): Parting['before'] {
  const leftFrom = actsOf(left)[position - 1]?.index ?? 0;
  const rightFrom = actsOf(right)[position - 1]?.index ?? 0;
  const talk = left.slice(leftFrom);
  const unknown = talk.findIndex(({ sampledOut }, n) => sampledOut || right[rightFrom + n]?.sampledOut);
  const same = firstDifference(unknown < 0 ? talk : talk.slice(0, unknown), right.slice(rightFrom), everythingOf) ?? 0;
  return [leftFrom + same, rightFrom + same];
}

function partingInActs(left: Turn[], right: Turn[]): Parting | undefined {
  const differenceIn = (aspect: Aspect) => firstDifference(actsOf(left), actsOf(right), aspect);
  const position = differenceIn(resultsOf);
  if (position === undefined) return undefined;
  const own = actsOf(left)[position];
  const other = actsOf(right)[position];
  const inCalls = differenceIn(callsOf);
  if (!own || !other || inCalls === position) {
    const before = beforeTalk(left, right, position);
    const fatal = [own, other].find((turn) => turn && modelFailed(turn));
    if (!fatal) return { cause: 'calls', before };
    const failedInBoth = fatal.index <= before[fatal === own ? 0 : 1];
    return { cause: failedInBoth ? 'recovery' : 'modelError', before };
  }
  return {
    cause: differenceIn(failuresOf) === position ? 'failedCall' : 'results',
    before: [own.index - 1, other.index - 1],
    beforeOtherCalls: inCalls === undefined ? undefined : beforeTalk(left, right, inCalls),
  };
}

/**
 * Two trials rarely use the same words, so what they do comes first: they part where their tool calls or results first
 * differ, or where one ends on a model's error. Only if all that agrees do words decide, and then outcomes.
 */
export function findParting(left: Trial, right: Trial): Parting {
  const inActs = partingInActs(left.turns, right.turns);
  if (inActs) return inActs;
  const same = firstDifference(left.turns, right.turns, everythingOf);
  if (same !== undefined) {
    const failed = [left, right].filter(({ turns }) => turns.slice(same, same + 1).some(modelFailed));
    return { cause: failed.length === 1 ? 'modelError' : 'words', before: [same, same] };
  }
  const turns = [...left.turns, ...right.turns];
  if (!turns.some(hasContent) || turns.some(({ sampledOut, cut }) => sampledOut || cut.length > 0))
    return { cause: 'unknown', before: [0, 0] };
  return { cause: left.session.outcome === right.session.outcome ? null : 'outcome', before: [0, 0] };
}
