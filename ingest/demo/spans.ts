import { DEMO_TAG } from '../../lib/vocabulary.ts';
import type { Interval, PlayedCall, PlayedRun, PlayedSession, PlayedTurn } from './play.ts';
import type { Random } from './random.ts';
import { type Agent, type Fields, THAT_DAY } from './script.ts';

/** Writes a played session as OTLP JSON spans in the OpenTelemetry GenAI conventions. */

type Attributes = Record<string, string | number | string[] | undefined>;

interface Span extends Interval {
  name: string;
  spanId: string;
  parentSpanId?: string;
  kind: number;
  error?: string;
  attributes: Attributes;
}

const INTERNAL = 1;
const CLIENT = 3;
const STATUS_ERROR = 2;

function anyValue(value: string | number | string[]): Fields {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return typeof value === 'number' ? { intValue: String(value) } : { stringValue: value };
}

function keyValues(attributes: Attributes): Fields[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: anyValue(value) }],
  );
}

function chatSpan(run: PlayedRun, turn: PlayedTurn, parentSpanId: string, random: Random): Span {
  const { reply, start, end, error } = turn;
  const finishReason = turn.calls.length > 0 ? 'tool_call' : 'stop';
  const attributes = {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': run.model.startsWith('claude') ? 'anthropic' : 'openai',
    'gen_ai.request.model': run.model,
    'gen_ai.input.messages': JSON.stringify(turn.context),
    'gen_ai.tool.definitions': JSON.stringify(run.agent.tools.map((offered) => offered.definition)),
    'turnreel.plan_state': turn.step.plan,
    'error.type': error && 'rate_limit_exceeded',
    ...(reply && {
      'gen_ai.response.model': run.model,
      'gen_ai.response.finish_reasons': [finishReason],
      'gen_ai.output.messages': JSON.stringify([{ ...reply.message, finish_reason: finishReason }]),
      'gen_ai.usage.input_tokens': reply.input,
      'gen_ai.usage.cache_read.input_tokens': reply.cached,
      'gen_ai.usage.output_tokens': reply.output,
      'gen_ai.usage.reasoning.output_tokens': reply.reasoning,
    }),
  };
  return {
    name: `chat ${run.model}`,
    spanId: random.hex(16),
    parentSpanId,
    kind: CLIENT,
    start,
    end,
    error,
    attributes,
  };
}

function toolSpans(call: PlayedCall, parentSpanId: string, random: Random): Span[] {
  const { name, result, start, end, error } = call;
  const spanId = random.hex(16);
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.id': call.id,
    'gen_ai.tool.call.arguments': JSON.stringify(call.args),
    'gen_ai.tool.call.result': typeof result === 'string' ? result : JSON.stringify(result ?? { error }),
    'error.type': error && 'tool_error',
  };
  return [
    ...(call.subRun ? runSpans(call.subRun, random, {}, spanId) : []),
    { name: `execute_tool ${name}`, spanId, parentSpanId, kind: INTERNAL, start, end, error, attributes },
  ];
}

/** Children come before their parents, as an exporter sends them. */
function runSpans(run: PlayedRun, random: Random, stated: Attributes, parentSpanId?: string): Span[] {
  const { agent, start, end, turns } = run;
  const spanId = random.hex(16);
  const error = turns.at(-1)?.error;
  const attributes = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': agent.name, ...stated };
  return [
    ...turns.flatMap((turn) => [
      chatSpan(run, turn, spanId, random),
      ...turn.calls.flatMap((call) => toolSpans(call, spanId, random)),
    ]),
    { name: `invoke_agent ${agent.name}`, spanId, parentSpanId, kind: INTERNAL, start, end, error, attributes },
  ];
}

/** One JSON text per span. */
export function sessionSpans(session: PlayedSession, startedAt: number, random: Random): string[] {
  const { trial, metadata = {}, outcome } = session.story;
  const nanoseconds = (offsetMs: number) => `${startedAt + offsetMs}000000`;
  const everySpan = { 'gen_ai.conversation.id': session.id, 'turnreel.tags': [DEMO_TAG] };
  return session.runs.flatMap((run) => {
    const traceId = random.hex(32);
    const stated = {
      'user.id': session.userId,
      'turnreel.outcome': run === session.runs.at(-1) ? outcome : undefined,
      'turnreel.experiment': trial?.experiment,
      'turnreel.task_id': trial?.taskId,
      'turnreel.trial': trial?.trial,
      ...Object.fromEntries(Object.entries(metadata).map(([key, value]) => [`turnreel.metadata.${key}`, value])),
    };
    return runSpans(run, random, stated).map(({ start, end, error, attributes, ...identity }) =>
      JSON.stringify({
        traceId,
        ...identity,
        startTimeUnixNano: nanoseconds(start),
        endTimeUnixNano: nanoseconds(end),
        attributes: keyValues({ ...attributes, ...everySpan }),
        status: error ? { code: STATUS_ERROR, message: error } : {},
      }).replaceAll(THAT_DAY, new Date(startedAt).toISOString().slice(0, 10)),
    );
  });
}

export function exportRequest(agent: Agent, spans: string[]): string {
  const resource = JSON.stringify({
    attributes: keyValues({
      'service.name': agent.name,
      'service.version': agent.version,
      'deployment.environment.name': 'production',
    }),
  });
  const scopeSpans = `{"scope":{"name":"${DEMO_TAG}"},"spans":[${spans.join(',')}]}`;
  return `{"resourceSpans":[{"resource":${resource},"scopeSpans":[${scopeSpans}]}]}`;
}
