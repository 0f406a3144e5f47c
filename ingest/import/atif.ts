import { invalid } from '../../lib/errors.ts';
import { asAmount, asObject, asText, isObject, type Json, type JsonObject } from '../../lib/json/values.ts';
import { readParts } from '../../lib/messages/normalize.ts';
import { callPart, resultPart, textPart } from '../../lib/messages/parts.ts';
import { joinText, type Message } from '../../lib/model/messages.ts';
import { excerpt } from '../../lib/text.ts';
import { contentId } from '../batch.ts';
import { mustBe } from '../checks.ts';
import { Conversation, type Fields, present } from './conversation.ts';
import { type Format, objectsIn } from './format.ts';
import { runArrivals } from './runs.ts';

/** Harbor names the continuations of session "x" as "x-cont-1" and so on. */
const CONTINUATION = /-cont-(\d{1,4})$/;
/** Continuations are numbered this far apart, so they fall in order whichever file comes first. */
const TURNS_PER_FILE = 1_000_000;
/** The tools with which OpenHands, Terminus and SWE-agent say that they are done. */
const FINISH_TOOLS = new Set(['finish', 'mark_task_complete', 'submit']);

const resultsOf = (step: JsonObject) => objectsIn(asObject(step.observation)?.results);
const referencesOf = (step: JsonObject) =>
  resultsOf(step).flatMap((result) => objectsIn(result.subagent_trajectory_ref));
const isTrajectory = (value: Json): value is JsonObject =>
  isObject(value) && /^ATIF/.test(asText(value.schema_version) ?? '');

function messageOf(step: JsonObject): Message {
  const { source } = step;
  if (source === 'user' || source === 'system') return { role: source, parts: readParts(step.message) };
  if (source !== 'agent') throw mustBe("A step's source", '"system", "user" or "agent"', source);
  const thoughts = textPart('reasoning', step.reasoning_content);
  const calls = objectsIn(step.tool_calls).map((call) =>
    callPart(call.tool_call_id, call.function_name, call.arguments),
  );
  return { role: 'assistant', parts: [...thoughts, ...readParts(step.message), ...calls] };
}

/** An agent that acts without tool calls is told what happened as if by the user. */
function observedIn(step: JsonObject): Message[] {
  const hasCalls = objectsIn(step.tool_calls).length > 0;
  return resultsOf(step).flatMap(({ source_call_id: id, content = null }): Message[] => {
    if (content === null) return [];
    if (!hasCalls) return [{ role: 'user', parts: readParts(content) }];
    return [{ role: 'tool', parts: [resultPart(id, undefined, content)] }];
  });
}

function modelCallOf(step: JsonObject, agent: JsonObject): Fields | null {
  if (step.llm_call_count === 0) return null;
  const metrics = asObject(step.metrics) ?? {};
  const extra = asObject(metrics.extra) ?? {};
  return {
    model: asText(step.model_name) ?? asText(agent.model_name),
    tokens_in: asAmount(metrics.prompt_tokens),
    tokens_out: asAmount(metrics.completion_tokens),
    tokens_cached: asAmount(metrics.cached_tokens),
    tokens_cache_write: asAmount(extra.cache_creation_input_tokens ?? extra.cache_write_tokens),
    tokens_reasoning: asAmount(extra.reasoning_tokens ?? extra.reasoning_output_tokens),
    cost_usd: asAmount(metrics.cost_usd),
  };
}

/** Names a trajectory by how it begins, which stays the same as it grows. */
function keyOf(trajectory: JsonObject): string {
  const opening = objectsIn(trajectory.steps).find((step) => step.source !== 'system' && !step.is_copied_context);
  const start = [trajectory.agent ?? null, opening?.message ?? null, opening?.timestamp ?? null];
  return asText(trajectory.trajectory_id) ?? contentId('trajectory', [trajectory.session_id ?? null, ...start]);
}

/** A step in which the agent's program shortened the history. Its note goes to the first turn that saw the result. */
function addCompaction(conversation: Conversation, step: JsonObject, message: Message, data: Json | undefined): void {
  const boundary = asObject(asObject(step.extra)?.context_management)?.boundary ?? 'replace';
  conversation.addNoteToNext({ kind: 'compaction', text: joinText([message]), data });
  if (boundary === 'replace') conversation.forgetHistory();
  else conversation.addToContext(message);
  for (const observed of observedIn(step)) conversation.addToContext(observed);
}

function isCompaction(step: JsonObject, message: Message): boolean {
  if (step.source !== 'system' || step.is_copied_context) return false;
  const summarises = referencesOf(step).length > 0 && /summari[sz]|compact/i.test(joinText([message]) ?? '');
  return summarises || asObject(step.extra)?.context_management !== undefined;
}

function addStep(conversation: Conversation, step: JsonObject, message: Message, agent: JsonObject): void {
  if (step.is_copied_context) conversation.addToContext(message);
  else conversation.add(message, { timestamp: step.timestamp, modelCall: modelCallOf(step, agent) });
  for (const observed of observedIn(step)) {
    if (step.is_copied_context || observed.role === 'user') conversation.addToContext(observed);
    else conversation.add(observed);
  }
}

/** An agent that ends by calling a tool gives no final answer, which is what otherwise shows that it is done. */
function markFinish(records: JsonObject[]): JsonObject[] {
  const last = records.findLast(({ subagent }) => subagent === undefined);
  const finishes = ({ name, error }: JsonObject) => error === undefined && FINISH_TOOLS.has(asText(name) ?? '');
  if (last && objectsIn(last.tool_calls).some(finishes)) last.outcome = 'success';
  return records;
}

function recordsOf(trajectory: JsonObject, continues = false): JsonObject[] {
  const agent = asObject(trajectory.agent) ?? {};
  const conversation = new Conversation({ agent: asText(agent.name) }, { tools: agent.tool_definitions });
  if (continues) conversation.addNoteToNext({ kind: 'compaction' });
  const embedded = new Map(objectsIn(trajectory.subagent_trajectories).map((inner) => [keyOf(inner), inner]));
  const nest = (subagent: string | undefined): boolean => {
    const inner = subagent === undefined ? undefined : embedded.get(subagent);
    if (subagent === undefined || !inner) return false;
    embedded.delete(subagent);
    conversation.addSubagent(recordsOf(inner).map((record) => ({ subagent, ...record })));
    return true;
  };

  for (const step of objectsIn(trajectory.steps)) {
    const message = messageOf(step);
    const compacts = isCompaction(step, message);
    if (!compacts) addStep(conversation, step, message, agent);
    if (step.is_copied_context) continue;
    const elsewhere = referencesOf(step).filter((reference) => !nest(asText(reference.trajectory_id)));
    const data = elsewhere.length > 0 ? { subagent_trajectories: elsewhere } : undefined;
    const text = step.source === 'system' ? joinText([message]) : undefined;
    if (compacts) addCompaction(conversation, step, message, data);
    else if (data) conversation.addNote({ kind: 'handoff', text, data });
  }
  for (const subagent of [...embedded.keys()]) nest(subagent);
  return conversation.finish();
}

export const atif: Format = {
  name: 'atif',
  namesRuns: true,
  recognises: isTrajectory,
  open: (context) => ({
    add(trajectory) {
      if (!isTrajectory(trajectory) || !Array.isArray(trajectory.steps))
        throw mustBe('An ATIF trajectory', 'an object with "schema_version" and a list under "steps"', trajectory);
      const version = String(trajectory.schema_version);
      if (!/^ATIF-v1\b/.test(version))
        throw invalid(`Turnreel reads ATIF-v1, not ${excerpt(version, 30)}. Upgrade it.`);
      const agent = asObject(trajectory.agent) ?? {};
      const extra = asObject(agent.extra) ?? {};
      const sessionId = asText(trajectory.session_id);
      const continuation = asAmount(CONTINUATION.exec(sessionId ?? '')?.[1] ?? extra.continuation_index) ?? 0;
      const metadata = present({
        ...asObject(trajectory.extra),
        agent_version: agent.version,
        parent_session_id: extra.parent_session_id,
        notes: trajectory.notes,
      });
      const run = {
        id: sessionId?.replace(CONTINUATION, '') || trajectory.trajectory_id,
        content: trajectory,
        records: markFinish(recordsOf(trajectory, continuation > 0)),
        about: { metadata },
        part: keyOf(trajectory),
        firstTurn: continuation * TURNS_PER_FILE + 1,
      };
      return runArrivals(run, context);
    },
  }),
};
