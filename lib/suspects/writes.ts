import type { Suspect } from '../api/session.ts';
import { callsIn, nameWords } from '../detect/detector.ts';
import { canonicalJson, isObject, type Json } from '../json/values.ts';
import type { Session } from '../model/session.ts';
import { clip, fingerprint } from '../text.ts';

/** A call that changed something. `request` tells its arguments from others. */
export type Write = [turn: number, tool: string, request: string];

const MAX_WRITES = 50;

const READS = /^ ?(?:get|list|find|search|read|look|fetch|check(?! in)|show|view|query|describe|count)\b|\bhuman/;
const CHANGES = new RegExp(
  `\\b(?:${[
    'create|update|delete|remove|cancel|modify|change|edit|write|set|add|insert|drop|replace|rename|move|save|put|post',
    'send|book|reserve|pay|charge|refund|return|exchange|submit|apply|approve|reject|close|enable|disable|suspend',
    'resume|reset|grant|revoke|deploy|merge|commit|push|publish|upload|assign|schedule|transfer|issue|place|buy|sell',
    'void|archive|terminate|stop|start|restart|kill|block|ban|lock|unlock|register|subscribe|unsubscribe|confirm|check in',
  ].join('|')})\\b`,
);

/** Only its name can tell whether a tool changes something. */
export function changesSomething(tool: string): boolean {
  const words = nameWords(tool);
  return !READS.test(words) && CHANGES.test(words);
}

/** Free text differs from one trial to the next, so it is left out. */
const PROSE = /note|reason|summary|message|body|comment|description|text|explanation|subject/i;

const withoutProse = (args: Json | undefined) =>
  isObject(args)
    ? Object.fromEntries(
        Object.entries(args).filter(
          ([key, value]) => !PROSE.test(key) || typeof value !== 'string' || value.split(' ', 7).length < 7,
        ),
      )
    : args;

export const requestOf = (args: Json | undefined) => fingerprint(canonicalJson(withoutProse(args) ?? {}));

export function writesOf({ turns }: Session): Write[] {
  return callsIn(turns)
    .filter(({ call }) => call.error === undefined && changesSomething(call.name))
    .slice(0, MAX_WRITES)
    .map(({ turn, call }) => [turn.index, clip(call.name, 100).toWellFormed(), requestOf(call.args)]);
}

/** The first change that none of a task's passing trials made. */
export function strayChange(own: Write[], passing: Write[][], agent: string | null): Suspect | undefined {
  const made = passing.flat();
  const stray = own.find(([, tool, request]) => !made.some((other) => other[1] === tool && other[2] === request));
  if (!stray || passing.length === 0) return undefined;
  const [turn, tool] = stray;
  const others =
    passing.length === 1
      ? 'the passing trial of this task did not'
      : `none of this task's ${passing.length} passing trials did`;
  const evidence = `It called ${tool}${made.some((other) => other[1] === tool) ? ' with these arguments' : ''}, which ${others}`;
  return { turn, rule: 'stray_change', evidence, strong: false, agent };
}
