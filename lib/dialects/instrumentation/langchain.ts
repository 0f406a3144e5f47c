import { decodeJson } from '../../json/parse.ts';
import { asArray, asObject, asText, displayText, type Json, type JsonObject } from '../../json/values.ts';
import type { SpanEvent } from '../../model/events.ts';
import type { Facts } from '../../model/step.ts';

/* LangChain and LangGraph look the same through every instrumentation library. */

/** The fields of a serialised ToolMessage, in any of the ways it gets serialised. */
export function toolMessageIn(value: Json | undefined): JsonObject | undefined {
  const outer = asObject(value);
  const fields = asObject(outer?.kwargs) ?? asObject(outer?.data) ?? outer;
  return fields?.tool_call_id !== undefined && fields.content !== undefined ? fields : undefined;
}

/** Metadata is inherited by everything inside a graph, so only the span with the graph's own name is the agent. */
export function graphAgent(name: string, metadata: JsonObject | undefined): Facts | undefined {
  if (name === metadata?.lc_agent_name) return { kind: 'agent', agent: name };
  if (name === 'LangGraph' || name === 'AgentExecutor') return { kind: 'agent' };
  const isWholeGraph = metadata?.ls_integration === 'langgraph' && !isInsideGraph(metadata);
  return isWholeGraph ? { kind: 'agent', agent: name } : undefined;
}

/** Each node's input and output is the graph's whole state again, which is not worth parsing. */
export function isInsideGraph(metadata: JsonObject | undefined): boolean {
  return metadata?.langgraph_node !== undefined;
}

/** In JavaScript the interrupt's value comes first and its class follows in the stack trace. */
const INTERRUPT = /^[\w.]*(?:Graph|Node)Interrupt\b/m;

/** Python appends its traceback. JavaScript appends a stack, which opens with the message once more. */
function withoutStackTrace(text: string): string {
  const repeated = text.includes('\n    at ') ? text.search(/\n\n\w+: /) : -1;
  const start = repeated === -1 ? text.indexOf('Traceback (most recent call last):') : repeated;
  return start > 0 ? text.slice(0, start).trimEnd() : text;
}

/** LangChain reports a failure, and a stop for a person, as one text with the stack trace appended. */
export function readRaised(text: string | undefined): Pick<Facts, 'error' | 'paused'> {
  if (text === undefined || /^[\w.]*ParentCommand\b/m.test(text)) return {};
  return INTERRUPT.test(text) ? { paused: true } : { error: withoutStackTrace(text) };
}

export function exceptionMessage({ events }: SpanEvent): string | undefined {
  return asText(events?.findLast(({ name }) => name === 'exception')?.attributes['exception.message']);
}

/** A graph that stopped for a person returns what it wants to ask under `__interrupt__`. */
export function readInterrupt(output: Json | undefined): Pick<Facts, 'paused' | 'notes'> {
  if (typeof output !== 'string' || !output.includes('"__interrupt__"')) return {};
  const state = asObject(decodeJson(output));
  const interrupts = asArray((asObject(state?.outputs) ?? state)?.__interrupt__);
  if (interrupts.length === 0) return {};
  const asked = interrupts.map((interrupt) => displayText(asObject(interrupt)?.value ?? interrupt));
  return { paused: true, notes: asked.map((text) => ({ kind: 'pause', text })) };
}
