import { snakeFields } from '../json/fields.ts';
import { decodeJson } from '../json/parse.ts';
import { isObject, type Json } from '../json/values.ts';
import type { SessionTurn } from './session.ts';
import type { Note, Step } from './step.ts';

/* No convention says how a guardrail reports its verdict, so the usual fields and words are read. */

const TRIPPED_FIELDS = ['tripped', 'triggered', 'tripwire_triggered', 'blocked', 'flagged'];
const PASSED_FIELDS = ['passed', 'validation_passed', 'allowed', 'valid', 'is_valid', 'safe', 'is_safe'];
const VERDICT_FIELDS = ['verdict', 'decision', 'action', 'status', 'outcome', 'result'];
const TRIPPED_WORD =
  /^(tripped|triggered|block(ed)?|flagged|fail(ed)?|den(y|ied)|reject(ed)?|unsafe|guardrail_intervened)$/i;
const PASSED_WORD = /^(pass(ed)?|allow(ed)?|safe|ok)$/i;
/** The OpenAI Agents SDK's error, which OpenInference puts on the agent's span and not on the guardrail's. */
const TRIPWIRE_ERROR = /guardrail tripwire triggered/i;

function wordVerdict(value: Json | undefined): boolean | undefined {
  const word = typeof value === 'string' ? value.trim() : '';
  return TRIPPED_WORD.test(word) ? true : PASSED_WORD.test(word) ? false : undefined;
}

/** Whether a guardrail's output says that it tripped. Undefined where it does not say. */
export function readVerdict(output: Json | undefined): boolean | undefined {
  const value = decodeJson(output);
  if (!isObject(value)) return wordVerdict(value);
  const fields = snakeFields(value);
  const flags = (names: string[]) => names.map((name) => fields[name]).filter((flag) => typeof flag === 'boolean');
  const verdicts = [
    ...flags(TRIPPED_FIELDS),
    ...flags(PASSED_FIELDS).map((passed) => !passed),
    ...VERDICT_FIELDS.flatMap((name) => wordVerdict(fields[name]) ?? []),
  ];
  return verdicts.length > 0 ? verdicts.includes(true) : undefined;
}

export const isTripped = (note: Note) => note.tripped === true;
export const trippedIn = (turn: SessionTurn | undefined) => turn?.notes?.find(isTripped);
export const describeTrip = ({ text }: Note) => `A guardrail tripped${text ? `: ${text}` : ''}`;

/** The steps of a run, with the guardrail marked that an error says has tripped. */
export function withTripwires(steps: Step[]): Step[] {
  const failed = steps.find(({ error }) => error !== undefined && TRIPWIRE_ERROR.test(error));
  if (!failed || steps.some(({ notes }) => notes?.some(isTripped))) return steps;
  const name = /["']guardrail["']: ?["']([^"']+)/.exec(failed.error ?? '')?.[1];
  const named = steps.findLast(({ notes }) => notes?.some(({ kind, text }) => kind === 'guardrail' && text === name));
  const notes: Note[] = named?.notes?.map((note) => ({ ...note, tripped: true })) ?? [
    { kind: 'guardrail', text: name, tripped: true },
  ];
  const marked = named ?? { ...failed, start: failed.end };
  return steps.map((step) => (step.id === marked.id ? { ...marked, notes } : step));
}
