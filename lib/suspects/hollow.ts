import { foundNothing } from '../detect/rewording.ts';
import type { Call } from '../model/step.ts';
import { excerpt } from '../text.ts';
import { type Rule, readTurns, resultText } from './rule.ts';
import { changesSomething } from './writes.ts';

const BLOCKED =
  /\b(?:(?:access|permission) (?:is )?denied|403\W{1,12}(?:\w+\W{1,4})?forbidden|(?:request|content) (?:was )?blocked|too many requests|captcha|(?:verify|verifying|confirm) (?:that )?you are (?:a )?human|are you a robot|unusual traffic|enable javascript and cookies|you have been blocked|(?:sign|log) in to continue|page not found)\b/i;
/** Such tools have nothing to return. */
const ONLY_NOTES = /think|note|plan|todo|wait|sleep|finish/i;
const CUT = /[[(<.…] ?(?:output |content |results? )?truncated\b(?!")|"(?:is_?)?truncated": ?true/i;

function flawOf(call: Call): string | undefined {
  if (call.result === undefined || call.error !== undefined) return undefined;
  const text = resultText(call);
  const blocked = BLOCKED.exec(text.slice(0, 3000))?.[0];
  if (blocked) return `was blocked ("${excerpt(blocked, 60)}")`;
  if (/^\s*(?:null|\{\}|"")?\s*$/.test(text) || foundNothing(call.result))
    return changesSomething(call.name) || ONLY_NOTES.test(call.name) ? undefined : 'gave nothing';
  return CUT.test(`${text.slice(0, 200)} ${text.slice(-200)}`) ? 'was cut off' : undefined;
}

/** The first result that was empty, blocked or cut off, and that the agent went on from without another try. */
export const hollowResults: Rule = (session) => {
  const turns = readTurns(session);
  for (const [position, turn] of turns.entries()) {
    for (const call of turn.calls) {
      const flaw = flawOf(call);
      const retried = turns[position + 1]?.calls.some(
        (next) => next.name === call.name && next.error === undefined && !flawOf(next),
      );
      if (flaw && !retried && position < turns.length - 1)
        return [{ turn: turn.index, evidence: `${call.name} ${flaw}, and the agent went on` }];
    }
  }
  return [];
};
