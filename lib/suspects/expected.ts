import { callsIn, type PlacedCall } from '../detect/detector.ts';
import { asArray, asText, canonicalJson, isObject, type Json, type JsonObject } from '../json/values.ts';
import { excerpt } from '../text.ts';
import { lastAnswer, type Rule, type Sign } from './rule.ts';
import { changesSomething, requestOf } from './writes.ts';

/** The metadata that lists the calls a session should make, each `{name, arguments}`. `expected_tools` has only names. */
export const EXPECTED_ACTIONS = 'expected_actions';

interface Expected {
  name: string;
  args?: Json;
}

function expectedIn(metadata: JsonObject): Expected[] | undefined {
  const listed = metadata[EXPECTED_ACTIONS] ?? metadata.expected_tools;
  if (!Array.isArray(listed)) return undefined;
  return asArray(listed).flatMap((item) => {
    const name = asText(isObject(item) ? item.name : item);
    return name ? { name, args: isObject(item) ? (item.arguments ?? item.args ?? item.kwargs) : undefined } : [];
  });
}

/** The first place where two values differ. */
function differenceOf(
  wanted: Json | undefined,
  given: Json | undefined,
  path: string[] = [],
): { path: string[]; wanted?: Json; given?: Json } {
  const isList = Array.isArray(wanted) && Array.isArray(given);
  if (!isList && !(isObject(wanted) && isObject(given))) return { path, wanted, given };
  const [a, b] = [{ ...(wanted as JsonObject) }, { ...(given as JsonObject) }];
  const key = Object.keys({ ...a, ...b }).find((own) => canonicalJson(a[own]) !== canonicalJson(b[own]));
  return key === undefined ? { path, wanted, given } : differenceOf(a[key], b[key], [...path, key]);
}

function describeDifference({ name, args }: Expected, made: Json | undefined): string {
  const shown = (value: Json | undefined) => (value === undefined ? 'nothing' : excerpt(canonicalJson(value), 60));
  const { path, wanted, given } = differenceOf(args, made);
  return `${name} was called with ${shown(given)}${path.length > 0 ? ` as ${path.join('.')}` : ''}, and ${shown(wanted)} was expected`;
}

/** Benchmarks list look-ups too, which an agent may do without. So calls that change something come first. */
export const expectedCalls: Rule = ({ metadata, turns }) => {
  const expected = expectedIn(metadata);
  const last = lastAnswer(turns) ?? turns.at(-1);
  if (!expected || !last || turns.some(({ remains }) => remains)) return [];
  const spare = new Set(callsIn(turns).filter(({ call }) => call.error === undefined));
  const take = (fits: (placed: PlacedCall) => boolean) => {
    const found = [...spare].find(fits);
    return found && spare.delete(found) ? found : undefined;
  };
  const missed = expected.filter(
    ({ name, args }) =>
      !take(({ call }) => call.name === name && (args === undefined || requestOf(call.args) === requestOf(args))),
  );
  const signOf = (wanted: Expected): Sign => {
    const instead = take(({ call }) => call.name === wanted.name);
    if (instead) return { turn: instead.turn.index, evidence: describeDifference(wanted, instead.call.args) };
    const refused = callsIn(turns).find(({ call }) => call.name === wanted.name && call.error !== undefined);
    if (refused)
      return {
        turn: refused.turn.index,
        evidence: `${wanted.name} was expected to work, and failed: ${refused.call.error}`,
      };
    return { turn: last.index, evidence: `${wanted.name} was expected, and the agent ended without that call` };
  };
  const changes = missed.filter(({ name }) => changesSomething(name)).map(signOf);
  const unexpected = [...spare]
    .filter(({ call }) => changesSomething(call.name))
    .map(({ turn, call }) => ({
      turn: turn.index,
      evidence: `This call of ${call.name} was not among the expected ones`,
    }));
  const wrong = [...changes, ...unexpected].sort((a, b) => a.turn - b.turn);
  // A list of names alone says which calls must be made, and not that no other may be.
  const isWhole = expected.length === 0 || expected.some(({ args }) => args !== undefined);
  const lookUps = missed.filter(({ name }) => !changesSomething(name)).map(signOf);
  return (isWhole ? [...wrong, ...lookUps] : [...changes, ...lookUps, ...unexpected]).slice(0, 1);
};
