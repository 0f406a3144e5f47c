// The standard load: agent sessions in the OpenTelemetry GenAI conventions, whose model calls resend their history.
import { encodeSpans } from './otlp.js';
import { Random } from './random.js';

const AGENTS = ['helpdesk', 'programmer', 'analyst'];
const MODELS = [
  ['openai', 'gpt-4.1'],
  ['openai', 'gpt-4o-mini'],
  ['anthropic', 'claude-sonnet-4-5'],
];
const TOOLS = ['search_wiki', 'open_file', 'query_table', 'fetch_page', 'edit_file', 'run_checks'];
const INTERNAL = 1;
const CLIENT = 3;

const textPart = (content) => ({ type: 'text', content });

/** Plays one session, and gathers its spans in the order they end. */
class AgentRun {
  spans = [];

  constructor(number, start) {
    const random = new Random(1, number);
    this.random = random;
    this.ids = { traceId: random.bytes(16), root: random.bytes(8), conversation: `conversation-${number}` };
    this.start = start;
    this.clock = start;
    const agentNumber = random.between(0, AGENTS.length - 1);
    this.agent = AGENTS[agentNumber];
    [this.provider, this.model] = random.pick(MODELS);
    this.opening = [
      { role: 'system', parts: [textPart(new Random(2, agentNumber).text(1200))] },
      { role: 'user', parts: [textPart(random.text(random.around(200, 0.5)))] },
    ];
    this.history = [];
  }

  /** A failing run ends on a tool's error. A looping one repeats its third call. */
  play({ turns, fails, loops }) {
    let step;
    for (let turn = 1; turn < turns || (fails && turn === turns); turn++) {
      if (!loops || turn <= 3) step = this.nextStep();
      const error = turn === turns ? `${step.name} gave no reply in time` : undefined;
      this.useTool(step, error);
    }
    this.finish(fails ? undefined : this.callModel([this.words(500)], 'stop'));
    return this.spans;
  }

  words(median) {
    return textPart(this.random.text(this.random.around(median, 0.5)));
  }

  nextStep() {
    const { random } = this;
    const args = { query: random.text(40), limit: random.between(1, 50) };
    return { name: random.pick(TOOLS), args, result: random.text(Math.min(20_000, random.around(700, 0.9))) };
  }

  callModel(parts, reason) {
    const input = JSON.stringify([...this.opening, ...this.history]);
    const output = JSON.stringify([{ role: 'assistant', parts, finish_reason: reason }]);
    this.addChild({ name: `chat ${this.model}`, kind: CLIENT }, this.random.around(1200, 0.7), {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': this.provider,
      'gen_ai.request.model': this.model,
      'gen_ai.response.model': this.model,
      'gen_ai.response.id': `resp_${this.random.bytes(8).toString('hex')}`,
      'gen_ai.response.finish_reasons': [reason],
      'gen_ai.usage.input_tokens': input.length >> 2,
      'gen_ai.usage.output_tokens': output.length >> 2,
      'gen_ai.input.messages': input,
      'gen_ai.output.messages': output,
    });
    return output;
  }

  useTool({ name, args, result }, error) {
    const id = `call_${this.random.bytes(8).toString('hex')}`;
    const parts = [this.words(160), { type: 'tool_call', id, name, arguments: args }];
    const response = error ?? result;
    this.callModel(parts, 'tool_call');
    this.addChild({ name: `execute_tool ${name}`, kind: INTERNAL, error }, this.random.around(150, 1.1), {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.call.id': id,
      'gen_ai.tool.call.arguments': JSON.stringify(args),
      'gen_ai.tool.call.result': JSON.stringify({ output: response }),
      'error.type': error && 'TimeoutError',
    });
    const answer = { type: 'tool_call_response', id, response };
    this.history.push({ role: 'assistant', parts }, { role: 'tool', parts: [answer] });
  }

  finish(answer) {
    const root = { spanId: this.ids.root, name: `invoke_agent ${this.agent}`, kind: INTERNAL, start: this.start };
    this.add(
      { ...root, error: answer ? undefined : 'The run was stopped' },
      {
        'gen_ai.operation.name': 'invoke_agent',
        'gen_ai.agent.name': this.agent,
        'gen_ai.provider.name': this.provider,
        'gen_ai.input.messages': JSON.stringify(this.opening.slice(1)),
        'gen_ai.output.messages': answer,
      },
    );
  }

  addChild(span, durationMs, attributes) {
    const start = this.clock + 1;
    this.clock = start + durationMs;
    this.add({ ...span, spanId: this.random.bytes(8), parentSpanId: this.ids.root, start }, attributes);
  }

  add(span, attributes) {
    const { traceId, conversation } = this.ids;
    attributes['gen_ai.conversation.id'] = conversation;
    this.spans.push({ ...span, traceId, end: this.clock, attributes });
  }
}

const START = Date.UTC(2026, 0, 1);

/** A session's spans. It has 8 to 12 turns; 3% fail and 2% loop. */
export function playSession(number, start = START + number * 1000) {
  const run = new AgentRun(number, start);
  return run.play({ turns: run.random.between(8, 12), fails: number % 33 === 20, loops: number % 50 === 30 });
}

/** `sessions` sessions numbered from `first`, a second apart from `t0`, in requests of `batch` spans. */
export function generate({ sessions, first = 0, batch = 100, t0 = START, encode = encodeSpans }) {
  const load = { bodies: [], spans: 0, bytes: 0, headers: { 'content-type': 'application/x-protobuf' } };
  const waiting = [];
  const flush = () => {
    const spans = waiting.splice(0, batch);
    const body = encode(spans);
    load.bodies.push({ body, spans: spans.length });
    load.spans += spans.length;
    load.bytes += body.length;
  };
  for (let number = first; number < first + sessions; number++) {
    waiting.push(...playSession(number, t0 + (number - first) * 1000));
    while (waiting.length >= batch) flush();
  }
  if (waiting.length > 0) flush();
  return load;
}
