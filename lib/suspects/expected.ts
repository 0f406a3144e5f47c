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

function describeDifference({ name, args: wanted }: Expected, given: Json | undefined): string {
  const shown = (value: Json | undefined) => (value === undefined ? 'nothing' : excerpt(canonicalJson(value), 60));
  if (!isObject(wanted) || !isObject(given))
    return `${name} was called with ${shown(given)}, and ${shown(wanted)} was expected`;
  const key =
    Object.keys({ ...wanted, ...given }).find((own) => canonicalJson(wanted[own]) !== canonicalJson(given[own])) ?? '';
  return `${name} was called with ${shown(given[key])} as ${key}, and ${shown(wanted[key])} was expected`;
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
  return (wrong.length > 0 ? wrong : missed.map(signOf)).slice(0, 1);
};
