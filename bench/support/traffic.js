// Traffic as running agents send it. A shape is a list of senders, each with the requests that it makes in order.
import { playSession } from './agent-load.js';
import { encodeSpans } from './otlp.js';
import { Random, times } from './random.js';

const SESSION_ID = 'gen_ai.conversation.id';
const START = Date.UTC(2026, 0, 1);

const text = (content) => ({ type: 'text', content });

/** `atMs` is the earliest time to send it, from the shape's start. */
function spanRequest(spans, atMs = 0) {
  const headers = { 'content-type': 'application/x-protobuf' };
  return { path: '/v1/traces', headers, body: encodeSpans(spans), events: spans.length, atMs };
}

function recordRequest(records, atMs = 0) {
  const headers = { 'content-type': 'application/x-ndjson' };
  const body = records.map((record) => JSON.stringify(record)).join('\n');
  return { path: '/v1/turns', headers, body, events: records.length, atMs };
}

/** One agent's run. A turn is a model call and then its tool; the last turn brings the root span instead. */
class Agent {
  constructor(number, { turns, promptLength = 1200, resultLength = 700, image, sendsHistory = true }) {
    this.random = new Random(3, number);
    this.plan = { turns, resultLength, sendsHistory };
    this.traceId = this.random.bytes(16);
    this.rootId = this.random.bytes(8);
    this.sessionId = `agent-${number}`;
    this.messages = [
      { role: 'system', parts: [text(this.random.text(promptLength))] },
      { role: 'user', parts: [text(this.random.text(150)), ...(image ? [image] : [])] },
    ];
  }

  *turns() {
    for (let turn = 1; turn <= this.plan.turns; turn++) yield this.take(turn);
  }

  take(turn) {
    const { random, plan } = this;
    const start = START + turn * 1000;
    const args = { query: random.text(40) };
    const call = { type: 'tool_call', id: `call_${turn}`, name: `tool_${turn % 6}`, arguments: args };
    const isLast = turn === plan.turns;
    const reply = { role: 'assistant', parts: [text(random.text(160)), ...(isLast ? [] : [call])] };
    const chat = this.span(plan.sendsHistory ? 'chat gpt-4.1' : 'anthropic.messages.create', start, start + 500, {
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': 'gpt-4.1',
      'gen_ai.usage.input_tokens': 100,
      'gen_ai.usage.output_tokens': 10,
      'gen_ai.input.messages': JSON.stringify(this.messages),
      'gen_ai.output.messages': JSON.stringify([reply]),
    });
    if (isLast) {
      const root = this.span('invoke_agent worker', START, start + 900, { 'gen_ai.operation.name': 'invoke_agent' });
      return [chat, { ...root, spanId: this.rootId, parentSpanId: undefined }];
    }
    const response = random.text(plan.resultLength);
    const result = { role: 'tool', parts: [{ type: 'tool_call_response', id: call.id, response }] };
    this.messages = plan.sendsHistory ? [...this.messages, reply, result] : [result];
    const tool = this.span(`execute_tool ${call.name}`, start + 600, start + 700, {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': call.id,
      'gen_ai.tool.call.arguments': JSON.stringify(args),
      'gen_ai.tool.call.result': response,
    });
    return [chat, tool];
  }

  span(name, start, end, attributes) {
    const ids = { traceId: this.traceId, spanId: this.random.bytes(8), parentSpanId: this.rootId };
    return { ...ids, name, start, end, attributes: { ...attributes, [SESSION_ID]: this.sessionId } };
  }

  /** Wraps a turn in a span of its own, and leaves the session id to the root. */
  inStep(spans) {
    const step = { ...this.span('step', spans[0].start, spans[0].start + 800, {}), attributes: {} };
    const children = spans
      .filter((span) => span.parentSpanId)
      .map((span) => ({
        ...span,
        parentSpanId: step.spanId,
        attributes: { ...span.attributes, [SESSION_ID]: undefined },
      }));
    return [...children, step, ...spans.filter((span) => !span.parentSpanId)];
  }
}

/** Requests are made as they are sent, since a shape's bodies come to hundreds of megabytes. */
function* lazily(items, make) {
  let place = 0;
  for (const item of items) yield make(item, place++);
}

const numbersBelow = (count) => times(count, (number) => number);
const allSpans = (agent) => [...agent.turns()].flat();

function standardRuns(scaled, change) {
  const tenRuns = (request) => times(10, (run) => playSession(request * 10 + run)).flat();
  return [lazily(numbersBelow(scaled(50)), (request) => spanRequest(tenRuns(request).map(change)))];
}

/** `scaled` turns a full-size count into the one to use. */
export const SHAPES = {
  /** 150 sessions of 50 turns, each in one request. */
  whole: (scaled) => [lazily(numbersBelow(scaled(150)), (n) => spanRequest(allSpans(new Agent(n, { turns: 50 }))))],

  /** The same sessions at once, each sending a turn a second. */
  live: (scaled) =>
    times(scaled(150), (n) =>
      lazily(new Agent(n, { turns: scaled(50) }).turns(), (spans, turn) =>
        spanRequest(spans, (turn + n / scaled(150)) * 1000),
      ),
    ),

  /** 50 running sessions whose parent spans and session id arrive last. */
  nested: (scaled) =>
    times(scaled(50), (n) => {
      const agent = new Agent(n, { turns: scaled(50) });
      return lazily(agent.turns(), (spans, turn) => spanRequest(agent.inStep(spans), (turn + 1) * (500 + n)));
    }),

  /** 500 sessions of the standard load, ten a request. */
  ownIds: (scaled) => standardRuns(scaled, (span) => span),

  /** The same under one session id. */
  oneId: (scaled) =>
    standardRuns(scaled, (span) => ({ ...span, attributes: { ...span.attributes, [SESSION_ID]: 'shared' } })),

  /** 500 turns whose context grows from 100 KB to 1 MB. */
  coding(scaled) {
    const agent = new Agent(0, { turns: scaled(500), promptLength: 100_000, resultLength: 1500 });
    return [lazily(agent.turns(), (spans, turn) => spanRequest(spans, turn * 60))];
  },

  /** A 5 MB image in the history of 60 calls. */
  image(scaled) {
    const content = new Random(4).bytes(3_750_000).toString('base64');
    const image = { type: 'blob', modality: 'image', mime_type: 'image/png', content };
    return [lazily(new Agent(0, { turns: scaled(60), image }).turns(), (spans) => spanRequest(spans))];
  },

  /** 5,000 calls that each send only their new messages, in requests of 1,000 spans. */
  deltas(scaled) {
    const spans = allSpans(new Agent(0, { turns: scaled(5000), resultLength: 200, sendsHistory: false }));
    return [lazily(numbersBelow(Math.ceil(spans.length / 1000)), () => spanRequest(spans.splice(0, 1000)))];
  },

  /** 10,000 turn records in one request. `lateTurns` follow. */
  long: (scaled) => [[recordRequest(times(scaled(10_000), (n) => turnRecord(n + 1)))]],
};

function turnRecord(turn) {
  const random = new Random(5, turn);
  return {
    session_id: 'long',
    turn,
    reasoning: random.text(80),
    tool_call: { name: 'open_file', args: { page: turn } },
    tool_result: random.text(200),
  };
}

/** Twenty more turns for `long`, one a second. */
export const lateTurns = (scaled) => [
  times(scaled(20), (n) => recordRequest([turnRecord(scaled(10_000) + n + 1)], (n + 1) * 1000)),
];

/** A session of one turn, which the bystander sends. */
export const greeting = (id) => recordRequest([{ session_id: id, turn: 1, response: 'Hello.' }]);
