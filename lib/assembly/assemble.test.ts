import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { agentSpans, seeded } from '../../test/arbitraries.ts';
import { agent, answers, asks, assembly, chat, record, sessionOf, span, text, tool } from '../../test/events.ts';
import { pack, unpack } from '../pack/pack.ts';
import { storedEvent } from '../pack/stored-event.ts';
import { assemble } from './assemble.ts';
import { skeletonOf } from './skeleton.ts';
import { summarize } from './summarize.ts';

const figuresOf = (...events) => summarize(sessionOf(...events));
const question = text('user', 'Weather in Oslo and Rome?');

describe('spans', () => {
  test('tool calls are in the order asked, run or not, each with its own result', () => {
    const request = asks(['a', 'weather', { city: 'Oslo' }], ['b', 'weather', { city: 'Rome' }], ['c', 'absent']);
    const { turns } = sessionOf(
      chat({ id: 2, input: [question], output: [request] }),
      tool({ id: 3, toolName: 'weather', args: { city: 'Rome' }, result: 24, ms: 7 }),
      tool({ id: 4, toolName: 'weather', callId: 'a', result: { degrees: 3 } }),
      chat({ id: 20, input: [question, request, answers('c', 'Error: no such tool')] }),
    );
    expect(turns).toMatchObject([
      {
        input: 'Weather in Oslo and Rome?',
        calls: [
          { result: { degrees: 3 }, error: undefined },
          { args: { city: 'Rome' }, durationMs: 7 },
          { name: 'absent', error: 'Error: no such tool' },
        ],
      },
      { input: undefined, response: 'Done.' },
    ]);
  });

  test('a reused call id pairs with the latest request', () => {
    const request = asks(['x', 'next']);
    const { turns } = sessionOf(
      chat({ id: 2, input: [question], output: [request] }),
      chat({ id: 3, input: [question, request, answers('x', 'one')], output: [request] }),
      chat({ id: 4, input: [question, request, answers('x', 'one'), request, answers('x', 'two')] }),
    );
    expect(turns.flatMap((turn) => turn.calls.map((call) => call.result))).toEqual(['one', 'two']);
  });

  test('a tool span that nobody asked for joins the turn before it, or makes one', () => {
    const { turns } = sessionOf(tool({ id: 2, toolName: 'early' }), chat({ id: 3 }), tool({ id: 4, toolName: 'late' }));
    expect(turns).toMatchObject([{ modelCall: undefined, calls: [{ name: 'early' }] }, { calls: [{ name: 'late' }] }]);
  });

  test("nested model spans are one call with the inner span's id, and the agent's totals are not added", () => {
    const inner = chat({ id: 3, parent: 2, output: null, 'gen_ai.usage.cache_read.input_tokens': 60 });
    const events = [agent({ 'gen_ai.usage.input_tokens': 100 }), chat({ id: 2 }), inner];
    expect(figuresOf(...events)).toMatchObject({
      modelCallCount: 1,
      tokens: { input: 100, cached: 60 },
      outcome: 'success',
    });
    expect(sessionOf(...events).turns[0].stepIds[0]).toBe(sessionOf(inner).turns[0].stepIds[0]);
  });

  test("an agent span's usage counts when nothing beneath reports any", () => {
    const totals = agent({ 'gen_ai.usage.input_tokens': 70, 'gen_ai.usage.output_tokens': 7 });
    expect(figuresOf(totals, chat({ id: 2, usage: null }))).toMatchObject({ modelCallCount: 1, tokens: { input: 70 } });
    expect(figuresOf(totals)).toMatchObject({ tokens: { input: 70, output: 7 } });
  });

  test('cache counts above the input show that they were left out', () => {
    expect(figuresOf(chat({ id: 2, usage: [4, 1], 'gen_ai.usage.cache_read.input_tokens': 900 })).tokens.input).toBe(
      904,
    );
  });

  test("a sub-agent's turns are nested and counted", () => {
    const session = sessionOf(
      agent(),
      chat({ id: 2, output: [asks(['d', 'delegate'])] }),
      tool({ id: 3, toolName: 'delegate', callId: 'd', ms: 10 }),
      agent({ id: 4, parent: 3, at: 3, ms: 8, agentName: 'helper' }),
      chat({ id: 5, parent: 4, at: 3, input: [text('user', 'Look it up')] }),
      chat({ id: 30 }),
    );
    expect(session.turns).toMatchObject([
      { agent: 'planner', depth: 0, calls: [{ durationMs: 10 }] },
      { agent: 'helper', depth: 1, input: 'Look it up', calls: [] },
      { agent: 'planner', depth: 0, input: undefined },
    ]);
    expect(summarize(session)).toMatchObject({ agent: 'planner', tokens: { input: 300 } });
  });

  test.each([
    ['running', 'a tool call is open', [chat({ id: 2, output: [asks(['a', 'go'])] })]],
    ['success', 'it answered before its root came', [chat({ id: 2 })]],
    [
      'success',
      'it recovered from a tool error',
      [agent(), tool({ id: 2, toolName: 'go', error: 'no' }), chat({ id: 3 })],
    ],
    ['failure', 'its root failed', [agent({ error: 'no' }), chat({ id: 2 })]],
    ['failure', 'its last model call failed', [agent(), chat({ id: 2, error: '429' })]],
    ['failure', 'it says so', [agent({ 'turnreel.outcome': 'failure' }), chat({ id: 2 })]],
    [
      'success',
      'only an earlier run was stated to fail',
      [agent({ 'turnreel.outcome': 'failure' }), agent({ trace: 2, at: 5000 })],
    ],
    ['paused', 'it waits for a person', [agent({ error: 'GraphInterrupt(approve?)' }), chat({ id: 2 })]],
  ])('the outcome is %s when %s', (outcome, _, events) => {
    expect(sessionOf(...events).outcome).toBe(outcome);
  });

  test('latency is the longest run', () => {
    expect(figuresOf(agent({ ms: 300 }), agent({ trace: 2, at: 60_000, ms: 800 })).latencyMs).toBe(800);
  });

  test('a cycle and a very deep chain still make a session', () => {
    const chain = Array.from({ length: 20_000 }, (_, i) => span({ id: i + 1, parent: i }));
    expect(
      assemble(
        [...chain, chat({ id: 30_000, parent: 20_000 })].map((e) => storedEvent(e)),
        assembly,
      ).turns,
    ).toHaveLength(1);
    expect(sessionOf(span({ id: 1, parent: 2 }), span({ id: 2, parent: 1 }), chat({ id: 3 })).turns).toHaveLength(1);
  });
});

describe('turn records', () => {
  const runsOf = (...records) =>
    sessionOf(...records.map(record)).runs.map((run) => run.turns.map((turn) => turn.response));

  test('a number that comes again begins a run', () => {
    const numbered = [2, 1, 1, 2, 3].map((turn, i) => ({ turn, response: 'abcde'[i] }));
    expect(runsOf(...numbered)).toEqual([
      ['b', 'a'],
      ['c', 'd', 'e'],
    ]);
  });

  test('timestamps in any form, and run ids, beat the order of arrival', () => {
    const timed = [
      { turn: 1, timestamp: 1767225720000, response: 'c' },
      { turn: 2, timestamp: '1767225660', response: 'b' },
      { turn: 1, timestamp: '2026-01-01 01:00:00+01', response: 'a' },
    ];
    expect(runsOf(...timed)).toEqual([['a', 'b'], ['c']]);
    const named = [
      ['x', 1],
      ['y', 1],
      ['x', 2],
    ].map(([runId, turn], i) => ({ runId, turn, response: 'abc'[i] }));
    expect(runsOf(...named)).toEqual([['a', 'c'], ['b']]);
  });

  test('a run may begin in the second in which the last one ended', () => {
    const records = [
      [1, 100],
      [2, 101],
      [1, 101],
      [2, 102],
    ].map(([turn, timestamp], i) => ({ turn, timestamp, response: 'abcd'[i] }));
    expect(runsOf(...records)).toEqual([
      ['a', 'b'],
      ['c', 'd'],
    ]);
  });

  test('camelCase keys, a stated cost and unknown fields are all read', () => {
    const session = sessionOf(
      record({ turn: '1', modelCall: { model: 'gpt-4o', tokensIn: '9', costUsd: 2, seed: 4 }, mood: 'calm' }),
    );
    expect(session.turns[0]).toMatchObject({
      modelCall: { costUsd: 2, usage: { input: 9 } },
      extra: { mood: 'calm', model_call: { seed: 4 } },
    });
  });

  test('a record without a turn describes the session', () => {
    const figures = figuresOf(record({ outcome: 'failure', tags: ['beta'] }), record({ turn: 1, response: 'Hi' }));
    expect(figures).toMatchObject({ turnCount: 1, outcome: 'failure', tags: ['beta'], latencyMs: null });
  });
});

test('a skeleton gives the same figures as the session, and none of its content', () => {
  const records = [
    record({ turn: 1, input: 'More', plan_state: 'Answer plan', tool_call: { name: 'go', args: 'Answer arg' } }),
  ];
  fc.assert(
    fc.property(agentSpans({ failures: false }), fc.subarray(records), (spans, more) => {
      const events = [...spans, ...more].map((event) => storedEvent(event));
      const session = assemble(events, assembly);
      const packed = pack(skeletonOf(session, events).map((event) => event.read()));
      expect(summarize(assemble(unpack(packed), assembly))).toEqual(summarize(session));
      expect(packed).not.toMatch(/Answer /);
    }),
    seeded(200),
  );
});

test.each(['tool_result', 'toolResult'])('a null %s is a result, not a missing one', (key) => {
  const { turns } = sessionOf(record({ turn: 1, tool_call: { name: 'find' }, [key]: null }));
  expect(turns[0].calls[0].result).toBeNull();
});
