import { asArray, asObject, asText, type Json, type JsonObject } from '../../../lib/json/values.ts';
import type { Call, Note, Usage } from '../../../lib/model/step.ts';
import type { Outcome } from '../../../lib/vocabulary.ts';

export type DraftCall = Call & { askedAt?: number };

/** A turn whose lines are still being read. Times are Unix milliseconds. */
export interface Draft {
  id: string;
  number: number;
  runId?: string;
  start?: number;
  system?: string;
  input?: string;
  /** Text that the agent's own program put before the model, in the user's name. */
  injected: string[];
  notes: Note[];
  modelCall?: { model?: string; provider?: string; usage?: Usage; error?: string; end?: number };
  reasoning: string[];
  response: string[];
  calls: DraftCall[];
  outcome?: Outcome;
}

export function defined(fields: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
}

export function between(start: number | undefined, end: number | undefined): number | undefined {
  return start === undefined || end === undefined || end < start ? undefined : end - start;
}

export function paragraphs(texts: readonly (string | undefined)[]): string | undefined {
  return texts.filter((text) => text?.trim()).join('\n\n') || undefined;
}

const PLAN_TOOLS = new Set(['TodoWrite', 'update_plan']);
const PLAN_MARKS = new Map([
  ['completed', '[x]'],
  ['in_progress', '[>]'],
]);

/** The to-do list that the turn wrote, as a checklist. */
function planOf(calls: readonly Call[]): string | undefined {
  const args = asObject(calls.findLast(({ name }) => PLAN_TOOLS.has(name))?.args);
  const lines = asArray(args?.todos ?? args?.plan).flatMap((entry) => {
    const item = asObject(entry);
    const text = asText(item?.content ?? item?.step);
    return text ? `${PLAN_MARKS.get(asText(item?.status) ?? '') ?? '[ ]'} ${text}` : [];
  });
  return lines.join('\n') || undefined;
}

function modelCallOf({ modelCall, start }: Draft): JsonObject | undefined {
  if (!modelCall) return undefined;
  const { model, provider, usage, error, end } = modelCall;
  return defined({
    model,
    provider,
    tokens_in: usage?.input,
    tokens_out: usage?.output,
    tokens_cached: usage?.cached,
    tokens_cache_write: usage?.cacheWrite,
    tokens_cache_write_1h: usage?.cacheWriteHour,
    tokens_reasoning: usage?.reasoning,
    duration_ms: between(start, end),
    error,
  });
}

const unlessEmpty = (list: Json[]) => (list.length > 0 ? list : undefined);

export function turnRecord(draft: Draft, common: JsonObject): JsonObject {
  const calls = draft.calls.map(({ id, name, args, result, error, durationMs }) =>
    defined({ id, name, args, result, error, duration_ms: durationMs }),
  );
  return defined({
    ...common,
    id: draft.id,
    run_id: draft.runId,
    turn: draft.number,
    timestamp: draft.start === undefined ? undefined : new Date(draft.start).toISOString(),
    system: draft.system,
    input: draft.input,
    injected_context: paragraphs(draft.injected),
    notes: unlessEmpty(draft.notes.map(defined)),
    reasoning: paragraphs(draft.reasoning),
    plan_state: planOf(draft.calls),
    model_call: modelCallOf(draft),
    tool_calls: unlessEmpty(calls),
    response: paragraphs(draft.response),
    outcome: draft.outcome,
  });
}
