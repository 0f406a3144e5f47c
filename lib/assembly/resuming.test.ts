import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capturedEvents } from '../../test/captures.ts';
import { agent, answers, asks, assembly, chat, faultless, record, T0, text, tool } from '../../test/events.ts';
import { storedEvent } from '../pack/stored-event.ts';
import { Pricer } from '../pricing/pricer.ts';
import { GrowingOutline } from '../views/growing-outline.ts';
import { assemble, SessionAssembler } from './assemble.ts';

function freeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const item of Object.values(Object.freeze(value))) freeze(item);
  return value;
}

/** Finishes after each batch. Every session is frozen, so that a later change to it throws. */
function expectAsAllAtOnce(batches) {
  const assembler = new SessionAssembler();
  const outline = new GrowingOutline();
  const latest = new Map();
  for (const batch of batches) {
    for (const event of batch) {
      const stored = storedEvent(event);
      latest.set(stored.id, stored);
      freeze(assembler.add(stored, event));
    }
    const session = freeze(faultless(assembler.finish(assembly)));
    const whole = assemble(latest.values(), assembly);
    expect(outline.of(session).version).toBe(new GrowingOutline().of(whole).version);
    // Comparing texts is far quicker, and comparing values gives the better message.
    if (JSON.stringify(session) !== JSON.stringify(whole)) expect(session).toEqual(whole);
  }
}

const check = (batches, numRuns) => fc.assert(fc.property(batches, expectAsAllAtOnce), { seed: 7, numRuns });
const maybe = (...values) => fc.constantFrom(undefined, ...values);
const upTo = (max) => fc.integer({ min: 1, max });
const batchesOf = (event) => fc.array(fc.array(event, { minLength: 1, maxLength: 3 }), { maxLength: 16, size: 'max' });

const names = fc.constantFrom('read', 'read', 'book');
const args = fc.constantFrom({ order_id: 'A-1001' }, { order_id: 'A-1001' }, { order_id: 'B-2002' }, {});
const results = maybe('none', 'none', 'none', '{"id":"B-2002"}', 'Error: unknown tool read');
const replies = maybe('I could not find it. Which one?', 'It has been booked.');
const questions = maybe('Book A-1001', 'Go on');

const anyRecord = fc
  .record({
    id: upTo(24).map(String),
    turn: fc.option(upTo(20), { nil: undefined, freq: 3 }),
    timestamp: fc.option(
      upTo(30).map((n) => T0 + n),
      { nil: undefined },
    ),
    run_id: maybe(undefined, undefined, 'a', 'b'),
    subagent: maybe(undefined, undefined, undefined, 'task'),
    agent: maybe(undefined, 'planner', 'booker'),
    input: questions,
    reasoning: maybe('Perhaps the order shows when I look once more'),
    tool_call: fc.option(fc.record({ name: names, args }), { nil: undefined }),
    tool_result: results,
    response: replies,
    error: maybe(undefined, undefined, 'Out of time'),
    tools: maybe(undefined, [{ name: 'book', parameters: { type: 'object', required: ['order_id'] } }]),
    notes: maybe(undefined, [{ kind: 'guardrail', tripped: true }], [{ kind: 'compaction', text: 'So far' }]),
    context: maybe(undefined, [text('user', 'Hello')], [answers('c1', 'late')]),
  })
  .filter((fields) => fields.turn || !fields.tool_call)
  .map((fields) => record(JSON.parse(JSON.stringify(fields))));

const callIds = fc.constantFrom('c1', 'c2', undefined);
const request = fc.tuple(callIds, names, args).map((call) => asks(call));
const answer = fc.tuple(callIds, results).map(([id, result]) => answers(id, result));
const message = fc.oneof(
  request,
  answer,
  questions.map((question) => text('user', question)),
);
const place = {
  trace: upTo(3),
  id: upTo(12).map((n) => n + 1),
  parent: maybe(1, 1, 1, 2, 3),
  at: upTo(40),
  error: maybe(undefined, undefined, 'Timed out'),
};
const anySpan = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .record({
        ...place,
        name: fc.constantFrom('chat', 'anthropic.messages.create'),
        input: fc.array(message, { maxLength: 4 }),
        output: fc.option(
          fc
            .oneof(
              request,
              replies.map((reply) => text('assistant', reply)),
            )
            .map((said) => [said]),
        ),
      })
      .map(chat),
  },
  { weight: 3, arbitrary: fc.record({ ...place, toolName: names, callId: callIds, args, result: results }).map(tool) },
  {
    weight: 1,
    arbitrary: fc.record({ trace: upTo(3), id: upTo(2), agentName: fc.constantFrom('planner', 'booker') }).map(agent),
  },
);

test('turn records in any order, split and replacement give what they give all at once', () => {
  check(batchesOf(anyRecord), 100);
});

test('so do spans, alone and among records', () => {
  check(batchesOf(anySpan), 100);
  check(batchesOf(fc.oneof(anySpan, anyRecord)), 50);
});

test('so do the spans and logs of real SDKs', () => {
  for (const [seed, events] of capturedEvents().entries()) {
    const [shuffled] = fc.sample(fc.shuffledSubarray(events, { minLength: events.length }), { seed, numRuns: 1 });
    const size = Math.ceil(events.length / 8);
    for (const order of [events, shuffled])
      expectAsAllAtOnce(Array.from({ length: 8 }, (_, i) => order.slice(i * size, (i + 1) * size)));
  }
});

const stuck = (turn, fields) =>
  record({
    id: `r${turn}`,
    turn,
    input: turn === 1 ? 'Find my order' : undefined,
    reasoning: 'Perhaps the order shows when I look once more',
    tool_call: { name: 'read', args: { order_id: `A-100${turn % 3}` } },
    tool_result: turn < 590 ? `page ${turn}` : 'none',
    ...fields,
  });
const stuckUpTo = (count) => Array.from({ length: count }, (_, i) => stuck(i + 1));

test('so does a long loop, with changes near its end and far from it', () => {
  const changes = [603, 595, 2].flatMap((turn) => [[stuck(turn, { tool_result: 'A-1001' })], [stuck(turn)]]);
  expectAsAllAtOnce([stuckUpTo(597), [stuck(598), stuck(599)], stuckUpTo(610).slice(599), ...changes]);
});

function grow(assembler, events, options = assembly) {
  return assembler.addAll(events.map((event) => storedEvent(event))).finish(options);
}

test('turns and runs that did not change are not made again', () => {
  const run = (trace) => [agent({ trace, at: trace * 10 }), chat({ trace, id: 2, at: trace * 10 + 1 })];
  const spans = new SessionAssembler();
  const [firstRun] = grow(spans, [...run(1), ...run(2)]).runs;
  expect(grow(spans, run(3)).runs[0]).toBe(firstRun);

  const records = new SessionAssembler();
  const { turns } = grow(records, stuckUpTo(20));
  expect(grow(records, [stuck(21)]).turns.filter((turn) => !turns.includes(turn))).toHaveLength(1);
});

test('new prices reach the turns that did not change', () => {
  const assembler = new SessionAssembler();
  grow(assembler, [chat({ id: 2, usage: [1e6, 0] })]);
  const pricer = new Pricer([{ model: 'gpt-4o', input: 7, output: 0 }]);
  expect(grow(assembler, [], { ...assembly, pricer }).turns[0].modelCall.costUsd).toBe(7);
});
