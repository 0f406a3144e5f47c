import { groupBy } from '../collections.ts';
import { joinText, type ToolDefinition } from '../model/messages.ts';
import type { Session, SessionTurn } from '../model/session.ts';
import { clip } from '../text.ts';

/* A session's set-up is what its agent began with: a version, a model, tools and a system prompt. */

export const PART_KINDS = ['version', 'prompt', 'tools', 'definition', 'model'] as const;
export type PartKind = (typeof PART_KINDS)[number];

/** A version, a line of the prompt, a tool's name, a tool's definition (with the tool's name as its text), or a model. */
export interface Part {
  id: string;
  kind: PartKind;
  text: string;
}

/** A set-up as it is stored. A kind that the sender left out is unknown, which is not the same as empty. */
export interface KnownSetup {
  kinds: ReadonlySet<PartKind>;
  parts: ReadonlySet<Part>;
}

export interface StatedSetup {
  model?: string;
  prompt?: string;
  tools?: ToolDefinition[];
}

/** Those of a session's first turns count. Later ones may have changed with what happened. */
const TURNS_READ = 10;
const MAX_LINES = 400;
/** A longer line is compared sentence by sentence, as is a prompt of one line. */
const MAX_LINE_LENGTH = 500;
const MAX_PROMPT_LENGTH = 100_000;

const promptOf = ({ system, context = [] }: SessionTurn) =>
  system ?? joinText(context.slice(0, 5).filter(({ role }) => role === 'system'));

export function statedSetup({ turns }: Session): StatedSetup {
  const stated: StatedSetup = {};
  for (const turn of turns.slice(0, TURNS_READ)) {
    if (turn.depth > 0) continue;
    stated.model ??= turn.modelCall?.model;
    stated.prompt ??= promptOf(turn);
    stated.tools ??= turn.tools;
  }
  return stated;
}

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?';
const DAY_OF_MONTH = '\\d{1,2}(?:st|nd|rd|th)?';
const DATE = new RegExp(
  `\\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?(?:${[
    '\\d{4}[-/]\\d\\d?[-/]\\d\\d?',
    '\\d\\d?[./]\\d\\d?[./]\\d{4}',
    `${DAY_OF_MONTH} (?:of )?${MONTH},? \\d{4}`,
    `${MONTH} ${DAY_OF_MONTH},? \\d{4}`,
  ].join('|')})(?:(?:T|,? (?:at )?)\\d\\d?:\\d\\d[\\d:.]{0,13}(?:Z|[+-]\\d\\d:?\\d\\d| ?[AP]M)?)?`,
  'g',
);
/** A line that tells the model when it is may do so in any form. */
const TELLS_THE_TIME =
  /^(\W{0,5}(?:today(?:'s date)?|(?:the )?current (?:date|time|day)(?: and time)?|date)(?: is:?|:)) (?=.{0,30}(?:\d|day\b))[^.!?]{1,60}\.?$/i;

const undated = (line: string) =>
  (/\d{4}/.test(line) ? line.replace(DATE, '<date>') : line).replace(TELLS_THE_TIME, '$1 <date>.');

/** A prompt's lines with their dates masked, since all sessions of a day share a date and it is no change. */
export function linesOf(prompt: string): string[] {
  const written = clip(prompt, MAX_PROMPT_LENGTH).trim().split('\n');
  const lines = written
    .flatMap((line) => (line.length > MAX_LINE_LENGTH || written.length === 1 ? line.split(/(?<=[.!?。])\s+/) : line))
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  return [...new Set(lines.slice(0, MAX_LINES).map(undated))];
}

/** Lines that come in this many variants, alike but for a number or a day, are a slot that the agent's program fills. */
const SLOT_VARIANTS = 3;

const shapeOf = (line: string) => line.replace(/\d+|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b/g, '#');

/** The lines among these set-ups that are such variants, and never stand together in one prompt. */
export function slotsAmong(setups: readonly KnownSetup[]): Set<Part> {
  const lines = new Set(setups.flatMap(({ parts }) => [...parts].filter(({ kind }) => kind === 'prompt')));
  const isSlot = (variants: Part[]) =>
    variants.length >= SLOT_VARIANTS &&
    setups.every(({ parts }) => variants.filter((line) => parts.has(line)).length <= 1);
  return new Set([...groupBy(lines, ({ text }) => shapeOf(text)).values()].filter(isSlot).flat());
}
