import { calcPrice } from '@pydantic/genai-prices';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { DEMO_TAG } from '../../lib/vocabulary.ts';
import { demoRequests } from './index.ts';

const NOW = Date.parse('2026-03-11T15:30:00Z');
const DAY_MS = 86_400_000;

const plain = (value) => value.stringValue ?? value.arrayValue?.values.map(plain) ?? Number(value.intValue);
const bodies = (demo, path) => demo.requests.filter((request) => request.path === path).map(({ body }) => body);
const lines = (demo, path) =>
  bodies(demo, path).flatMap((body) =>
    body
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );

function spansOf(demo) {
  return bodies(demo, '/v1/traces')
    .flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
    .map((span) => ({ ...span, at: Object.fromEntries(span.attributes.map(({ key, value }) => [key, plain(value)])) }));
}

/** Reads the wire bodies back, so that the checks see what a server would. */
function sessionsOf(demo) {
  const sessions = new Map();
  const note = (id, tags, start, end, outcome) => {
    if (!sessions.has(id)) sessions.set(id, { id, tagged: true, times: [], models: [], calls: [] });
    const session = sessions.get(id);
    session.tagged &&= tags.includes(DEMO_TAG);
    session.times.push(start, end);
    session.outcome = outcome ?? session.outcome;
    return session;
  };
  let asked = {};
  for (const { at, status, startTimeUnixNano, endTimeUnixNano } of spansOf(demo)) {
    const [start, end] = [startTimeUnixNano, endTimeUnixNano].map((time) => Number(time.slice(0, -6)));
    const session = note(at['gen_ai.conversation.id'], at['turnreel.tags'], start, end, at['turnreel.outcome']);
    if (at['gen_ai.operation.name'] === 'chat') {
      const context = JSON.parse(at['gen_ai.input.messages']);
      const parts = JSON.parse(at['gen_ai.output.messages'] ?? '[]')[0]?.parts ?? [];
      session.models.push({ model: at['gen_ai.request.model'], context, error: status.message });
      session.answer = parts.find((part) => part.type === 'text')?.content;
      if (session.models.length === 1) asked = {};
      for (const { id } of parts) asked[id] = { context, tools: JSON.parse(at['gen_ai.tool.definitions']) };
    } else if (at['gen_ai.operation.name'] === 'execute_tool') {
      const args = JSON.parse(at['gen_ai.tool.call.arguments']);
      const made = { name: at['gen_ai.tool.name'], args, result: at['gen_ai.tool.call.result'], error: status.message };
      session.calls.push({ ...made, ...asked[at['gen_ai.tool.call.id']] });
    }
  }
  for (const record of lines(demo, '/v1/turns')) {
    const start = Date.parse(record.timestamp);
    const session = note(record.session_id, record.tags, start, start + record.model_call.duration_ms, record.outcome);
    session.tools ??= record.tools;
    session.models.push(record.model_call);
    session.calls.push(
      ...record.tool_calls.map((made) => ({ ...made, context: record.context, tools: session.tools })),
    );
    session.answer = record.response;
  }
  return [...sessions.values()];
}

const offered = (made) => made.tools.find((tool) => tool.name === made.name);
const breaksSchema = (made) =>
  offered(made) && !z.fromJSONSchema(offered(made).parameters).safeParse(made.args).success;
function inventsId({ args, context }) {
  const given = JSON.stringify(context.filter((message) => message.role !== 'assistant'));
  return Object.entries(args).some(([key, value]) => /_id$|^(sku|path|url)$/.test(key) && !given.includes(value));
}
function mostRepeats({ calls }) {
  const keys = calls.map(({ name, args, result }) => JSON.stringify([name, args, result]));
  return Math.max(...keys.map((key) => keys.filter((other) => other === key).length));
}

describe('demoRequests', () => {
  const ids = (demo) => [
    ...spansOf(demo).map((span) => span.traceId + span.spanId),
    ...lines(demo, '/v1/turns').map((record) => record.session_id + record.id),
  ];

  it('is the same for the same options, and its ids follow the seed alone', () => {
    const demo = demoRequests({ now: NOW });
    expect(demoRequests({ now: NOW })).toEqual(demo);
    expect(new Set(ids(demo)).size).toBe(ids(demo).length);
    expect(ids(demoRequests({ now: NOW + 3.3 * DAY_MS }))).toEqual(ids(demo));
    expect(ids(demoRequests({ now: NOW, seed: 2 }))).not.toContain(ids(demo)[0]);
  }, 60_000);

  it('refuses a time that is not one', () => {
    expect(() => demoRequests({ now: Number.NaN })).toThrow('now must be Unix milliseconds');
  });
});

describe.each([undefined, 77])('the demo with seed %s', (seed) => {
  const demo = demoRequests({ now: NOW, seed });
  const sessions = sessionsOf(demo);
  const count = (holds) => sessions.filter(holds).length;

  it('sends about 400 tagged sessions from the past week, in bodies under 1 MB', () => {
    expect(sessions).toHaveLength(demo.sessions);
    expect(Math.abs(demo.sessions - 400)).toBeLessThan(20);
    expect(count(({ id, tagged }) => tagged && id.startsWith('demo-'))).toBe(demo.sessions);
    expect(count(({ times }) => times.some((time) => time > NOW || time < NOW - 7 * DAY_MS))).toBe(0);
    expect(Math.max(...demo.requests.map(({ body }) => Buffer.byteLength(body)))).toBeLessThan(1_000_000);
  });

  it('succeeds about six times in seven, and rates only its own sessions', () => {
    const succeeded = count(({ outcome = 'success', answer }) => outcome === 'success' && answer);
    expect(succeeded / demo.sessions).toBeCloseTo(6 / 7, 1);
    const feedback = lines(demo, '/v1/feedback');
    expect(new Set(feedback.map(({ value }) => value))).toEqual(new Set(['up', 'down']));
    expect(count(({ id }) => feedback.some((rated) => rated.session_id === id))).toBe(feedback.length);
  });

  it('uses priced models, and one that is not', () => {
    const models = new Set(sessions.flatMap((session) => session.models.map(({ model }) => model)));
    expect([...models].filter((model) => !calcPrice({ input_tokens: 1 }, model))).toEqual(['warehouse-sql-7b']);
  });

  it('has each planted fault several times, and no more by accident', () => {
    expect({
      loops: count((session) => mostRepeats(session) >= 4),
      repeats: count((session) => mostRepeats(session) > 1),
      inventedTools: count(({ calls }) => calls.some((made) => !offered(made))),
      inventedIds: count(({ calls }) => calls.some(inventsId)),
      invalidArguments: count(({ calls }) => calls.some(breaksSchema)),
      giveUps: count(({ answer = '' }) => /unable to|can't create|cannot complete/.test(answer)),
      falseSuccesses: count(({ calls, answer }) => calls.at(-1)?.error && answer?.startsWith('Done')),
      rateLimits: count(({ models }) => models.some(({ error }) => error?.startsWith('429'))),
    }).toEqual({
      loops: 7,
      repeats: 7,
      inventedTools: 4,
      inventedIds: 6,
      invalidArguments: 6,
      giveUps: 15,
      falseSuccesses: 4,
      rateLimits: 4,
    });
  }, 60_000);

  it('makes the cached lookup the clear top last tool of failures, without any error', () => {
    const endsWith = (name, failed) =>
      count(({ calls, outcome = 'success' }) => calls.at(-1)?.name === name && (outcome !== 'success') === failed);
    const others = new Set(sessions.map(({ calls }) => calls.at(-1)?.name));
    others.delete('get_cached_tracking');
    others.delete(undefined);
    const runnerUp = Math.max(...[...others].map((name) => endsWith(name, true)));
    expect(endsWith('get_cached_tracking', true)).toBeGreaterThanOrEqual(Math.max(20, 2 * runnerUp));
    expect(endsWith('get_cached_tracking', false)).toBeGreaterThan(10);
    expect(count(({ calls }) => calls.some(({ name, error }) => name === 'get_cached_tracking' && error))).toBe(0);
  });

  it('has one long session, whose context is compacted', () => {
    const long = sessions.filter(({ models }) => models.length >= 60);
    expect(long).toHaveLength(1);
    const sizes = long[0].models.map(({ context }) => context.length);
    expect(sizes.filter((size, place) => size < sizes[place - 1])).toHaveLength(1);
  });

  it('nests sub-agents under tool spans', () => {
    const spans = spansOf(demo);
    const names = new Map(spans.map((span) => [span.spanId, span.name]));
    const parents = spans
      .filter(({ name }) => name === 'invoke_agent researcher')
      .map((span) => names.get(span.parentSpanId));
    expect(new Set(parents)).toEqual(new Set(['execute_tool ask_researcher']));
  });

  it('runs two experiments over the same 8 tasks, 4 trials each, with stated outcomes', () => {
    const trials = spansOf(demo).filter(({ at }) => at['turnreel.experiment']);
    const distinct = (...keys) => new Set(trials.map(({ at }) => keys.map((key) => at[`turnreel.${key}`]).join()));
    expect([distinct('experiment').size, distinct('task_id').size, distinct('trial').size]).toEqual([2, 8, 4]);
    expect([distinct('experiment', 'task_id', 'trial').size, trials.length]).toEqual([64, 64]);
    expect(distinct('outcome')).toEqual(new Set(['success', 'failure']));
  });
});
