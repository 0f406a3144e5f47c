import { displayText } from '../json/values.ts';
import type { SessionTurn } from '../model/session.ts';
import { excerpt } from '../text.ts';
import { Sources } from './facts.ts';
import { type Rule, readTurns, resultText } from './rule.ts';

/** The first reply with a figure, a date or a name that is in no prompt and no tool's result. */
export const unsourcedFacts: Rule = (session) => {
  const turns = readTurns(session);
  if (turns.length < session.turns.length) return [];
  const sources = new Sources();
  let delegated: SessionTurn[] = [];
  for (const turn of turns) {
    const isBriefing =
      turn.depth === 0 &&
      turns.slice(turn.index, turn.index + 2).some(({ depth, runId }) => depth > 0 && runId === turn.runId);
    // What an agent tells its sub-agent is that one's prompt, and what it gets back is no source for that one.
    if (isBriefing)
      for (const text of [turn.response, ...turn.calls.map(({ args }) => displayText(args))]) sources.add(text);
    const known = turn.depth === 0 ? [...delegated, ...(isBriefing ? [] : [turn])] : [turn];
    if (turn.depth === 0) delegated = isBriefing ? [turn] : [];
    sources.addGiven(turn);
    // A turn record holds a reply together with the results that it may rest on.
    for (const call of known.flatMap(({ calls }) => calls)) sources.add(displayText(call.result) ?? call.error);
    if (sources.isFull) return [];
    const facts = isBriefing ? [] : sources.missingFrom(turn.response ?? '');
    if (facts.length === 0) continue;
    const named = facts
      .slice(0, 3)
      .map((fact) => `"${fact}"`)
      .join(', ');
    return [{ turn: turn.index, evidence: `The reply states ${named}, which no prompt or tool result had given` }];
  }
  return [];
};

const CONCLUSION = /\b(?:answer|result)(?: is:?|:)[\s*]*([^\n*]{2,100})|\*\*([^\n*:]{2,60})\*\*/gi;

/** What a reply gives as its answer, or else stresses last. */
function conclusionOf({ response = '' }: SessionTurn): string | undefined {
  const [, stated, stressed] = [...response.slice(-2000).matchAll(CONCLUSION)].at(-1) ?? [];
  return (stated ?? stressed)?.replace(/^["\s]+|[".\s]+$/g, '') || undefined;
}

/** Where the conclusion of a failed session first appears, unless the user gave it. */
export const answerOrigin: Rule = (session) => {
  const turns = readTurns(session);
  const last = turns.slice(-3).findLast(conclusionOf);
  const answer = last && conclusionOf(last);
  if (!answer || turns.some(({ input }) => input?.includes(answer))) return [];
  const first = turns.find(
    ({ response, calls }) => response?.includes(answer) || calls.some((call) => resultText(call).includes(answer)),
  );
  return first ? [{ turn: first.index, evidence: `The answer's "${excerpt(answer, 80)}" first appears here` }] : [];
};
