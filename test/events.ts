import { readTurnRecord } from '../ingest/turn-records.ts';
import { assemble } from '../lib/assembly/assemble.ts';
import { DEFAULT_SETTINGS } from '../lib/default-settings.ts';
import { storedEvent } from '../lib/pack/stored-event.ts';
import { Pricer } from '../lib/pricing/pricer.ts';

/* Builders of events for tests. Spans and traces go by small numbers; times are milliseconds after T0. */

export const T0 = Date.UTC(2026, 0, 1);
export const traceId = (n) => n.toString(16).padStart(32, 'c');
export const spanId = (n) => n.toString(16).padStart(16, '0');
const nanos = (ms) => String(BigInt(T0 + ms) * 1_000_000n);

export function span({
  trace = 1,
  id,
  parent,
  name = 'work',
  at = id,
  ms = 1,
  error,
  events,
  scope = '',
  ...attributes
}) {
  return {
    type: 'span',
    traceId: traceId(trace),
    spanId: spanId(id),
    parentSpanId: parent ? spanId(parent) : undefined,
    name,
    kind: 1,
    start: nanos(at),
    end: nanos(at + ms),
    status: error ? { code: 2, message: error } : { code: 0 },
    attributes: JSON.parse(JSON.stringify(attributes)),
    events,
    resource: { 'service.name': 'tests' },
    scope: { name: scope },
  };
}

export const text = (role, content) => ({ role, parts: [{ type: 'text', content }] });
export const asks = (...calls) => ({
  role: 'assistant',
  parts: calls.map(([id, name, args = {}]) => ({ type: 'tool_call', id, name, arguments: args })),
});
export const answers = (id, response) => ({ role: 'tool', parts: [{ type: 'tool_call_response', id, response }] });

export const agent = ({ agentName = 'planner', ...fields } = {}) =>
  span({ id: 1, at: 0, ms: 1000, 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': agentName, ...fields });

export const chat = ({
  model = 'gpt-4o',
  usage = [100, 10],
  input = [text('user', 'Plan my day')],
  output = [text('assistant', 'Done.')],
  ...fields
}) =>
  span({
    parent: 1,
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': model,
    'gen_ai.usage.input_tokens': usage?.[0],
    'gen_ai.usage.output_tokens': usage?.[1],
    'gen_ai.input.messages': input ? JSON.stringify(input) : undefined,
    'gen_ai.output.messages': output ? JSON.stringify(output) : undefined,
    ...fields,
  });

export const tool = ({ toolName, callId, args, result, ...fields }) =>
  span({
    parent: 1,
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': toolName,
    'gen_ai.tool.call.id': callId,
    'gen_ai.tool.call.arguments': JSON.stringify(args),
    'gen_ai.tool.call.result': JSON.stringify(result),
    ...fields,
  });

export const record = (fields) => readTurnRecord({ session_id: 's', ...fields }).event;

export const assembly = { pricer: new Pricer(), settings: DEFAULT_SETTINGS, receivedAt: T0 };

/** The product goes on when a dialect or detector throws, but a test must fail. */
export function faultless(session) {
  for (const { error } of session.faults) throw error;
  return session;
}

export const sessionOf = (...events) =>
  faultless(
    assemble(
      events.map((event) => storedEvent(event)),
      assembly,
    ),
  );

function anyValue(value) {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  return Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : { kvlistValue: { values: keyValues(value) } };
}
const keyValues = (object) => Object.entries(object).map(([key, value]) => ({ key, value: anyValue(value) }));

/** Spans as an OTLP/JSON request. */
export function otlpJson(...spans) {
  const wire = ({ type, start, end, attributes, resource, scope, ...rest }) => ({
    ...rest,
    startTimeUnixNano: start,
    endTimeUnixNano: end,
    attributes: keyValues(attributes),
  });
  return {
    resourceSpans: [
      { resource: { attributes: keyValues({ 'service.name': 'tests' }) }, scopeSpans: [{ spans: spans.map(wire) }] },
    ],
  };
}

/** Text that does not compress much, the same for the same seed. */
export function noise(seed, length) {
  let state = seed * 7919 + 1;
  let words = '';
  while (words.length < length) {
    state = (state * 48271) % 2147483647;
    words += `${state.toString(36)} `;
  }
  return words.slice(0, length);
}

/** One trace whose every model call resends the history, or its last `window` messages. */
export function longConversation(turns, { window = Number.POSITIVE_INFINITY, ...fields } = {}) {
  const system = text('system', noise(0, 1000));
  const history = [text('user', 'Read the book')];
  const spans = [];
  for (let n = 1; n <= turns; n++) {
    const request = asks([`call-${n}`, 'read', { page: n }]);
    const result = noise(n, 1000);
    spans.push(chat({ id: n * 2, input: [system, ...history.slice(-window)], output: [request], ...fields }));
    spans.push(tool({ id: n * 2 + 1, toolName: 'read', callId: `call-${n}`, args: { page: n }, result, ...fields }));
    history.push(request, answers(`call-${n}`, result));
  }
  return { spans: [...spans, agent(fields)], distinctLength: JSON.stringify([system, ...history]).length };
}
