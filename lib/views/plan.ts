import { decodeJson } from '../json/parse.ts';
import { asObject, asText, isObject, type Json, stringOf } from '../json/values.ts';

/* Many agents keep their plan as a checklist, in Markdown or in JSON. Any other plan is shown as written. */

const OPEN = '☐';
const ACTIVE = '◐';
const DONE = '☑';
const BOX = /(?:(?<=^|\s)[-*] |(?<=^[ \t]*(?:\d+[.)] )?))\[([ xX>])\] /gm;
const TEXT_FIELDS = ['content', 'step', 'title', 'task', 'text', 'description', 'name'];
const STATUS_MARKS: [RegExp, string][] = [
  [/^(completed?|done|finished|true)$/i, DONE],
  [/^(in[-_ ]?progress|active|doing|running|current)$/i, ACTIVE],
  [/^(pending|todo|open|not[-_ ]?started|false)$/i, OPEN],
];

function stepLine(item: Json, position: number): string | undefined {
  if (!isObject(item))
    return typeof item === 'string' ? item.replace(/^(?!(- )?\[.\] |\d+[.)] )/, `${position + 1}. `) : undefined;
  const text = TEXT_FIELDS.map((field) => item[field]).find((value) => typeof value === 'string');
  if (!asText(text)) return undefined;
  const status = stringOf(item.status ?? item.state ?? item.done ?? item.completed);
  const mark = STATUS_MARKS.find(([words]) => words.test(status))?.[1];
  return mark ? `${mark} ${text}` : `${position + 1}. ${text}${status && ` (${status})`}`;
}

/** The steps of a plan that was sent as a list, bare or as an object's only field. */
function listedSteps(plan: string): string[] | undefined {
  const value = decodeJson(plan);
  const fields = Object.values(asObject(value) ?? {});
  const list = fields.length === 1 ? fields[0] : value;
  if (!Array.isArray(list) || list.length === 0) return undefined;
  const lines = list.map(stepLine);
  return lines.every((line) => line !== undefined) ? lines : undefined;
}

/** A plan for people to read: a list has a line for each step, and a checklist has boxes. */
export function drawPlan(plan: string): string {
  const text = listedSteps(plan)?.join('\n') ?? plan;
  return text.replace(BOX, (_, tick) => `${tick === ' ' ? OPEN : tick === '>' ? ACTIVE : DONE} `);
}

/** Where a checklist stands: its step in progress, else its first open one, else its last. Any other plan as a whole. */
export function currentStep(plan: string): string {
  const drawn = drawPlan(plan);
  const steps = drawn.match(/[☐◐☑][^☐◐☑\n]*/g) ?? [];
  const first = (mark: string) => steps.find((step) => step.startsWith(mark));
  return (first(ACTIVE) ?? first(OPEN) ?? steps.at(-1) ?? drawn).trim();
}
