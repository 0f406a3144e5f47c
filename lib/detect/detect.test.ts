import { describe, expect, test } from 'vitest';
import { assembly, chat, record, sessionOf, text } from '../../test/events.ts';
import { assemble } from '../assembly/assemble.ts';
import { storedEvent } from '../pack/stored-event.ts';

const numbered = (turns) => turns.map((turn, i) => record({ turn: i + 1, ...turn }));
const findingsOf = (...turns) => sessionOf(...numbered(turns)).findings;
const rulesOf = (...turns) => findingsOf(...turns).map(({ kind, rule }) => `${kind}/${rule}`);
const call = (name, args, result, fields) => ({ tool_call: { name, args }, tool_result: result, ...fields });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat();
const filler = (count, from = 0) => times(count, (i) => call('read', { page: from + i }, `page ${from + i}`));

describe('loop', () => {
  const stuck = (i) => call('status', i % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 }, { state: 'pending', duration_ms: i });

  test('three equal calls and results, in any key order and across runs, are one finding however long it goes on', () => {
    expect(findingsOf(...times(6, (i) => ({ ...stuck(i), input: 'Again' })))).toMatchObject([
      { rule: 'repeat', turns: [1, 2, 3, 4, 5, 6] },
    ]);
  });

  test('the window is 20 calls', () => {
    expect(rulesOf(stuck(0), stuck(1), ...filler(17), stuck(2))).toEqual(['loop/repeat']);
    expect(rulesOf(stuck(0), stuck(1), ...filler(18), stuck(2))).toEqual([]);
  });

  test.each([
    [
      ['reset password', 'how to reset my password', 'password reset steps', 'forgot password help'],
      { ok: true, hits: [] },
    ],
    [['debug_mode', 'debugMode', 'DEBUG_MODE', 'debug-mode'], 'No results'],
  ])('%j are one question', (phrases, result) => {
    expect(rulesOf(...phrases.map((q, i) => call('ask', { queries: [q], limit: i + 1 }, result)))).toEqual([
      'loop/reworded',
    ]);
  });

  test('a cycle is found even when it is longer than the window', () => {
    expect(findingsOf(...times(3, () => filler(15)))).toMatchObject([
      { rule: 'cycle', turns: times(45, (i) => i + 1) },
    ]);
  });

  test('rewordings and circling thoughts are loops', () => {
    expect(
      rulesOf(
        ...['refund policy', 'policy on refund', 'our refund policy', 'refund policy text'].map((q) =>
          call('search', { q }, []),
        ),
      ),
    ).toEqual(['loop/reworded']);
    expect(
      rulesOf(
        ...times(4, (i) => ({ reasoning: `I should ${i % 2 ? 'now ' : ''}work out where the setting is defined` })),
      ),
    ).toEqual(['loop/thoughts']);
  });

  test.each([
    ['polling', times(5, (i) => call('status', {}, { done: i }))],
    ['polling with pauses', times(4, (i) => [call('sleep', { seconds: 5 }, 'ok'), call('status', {}, { done: i })])],
    [
      'going through a list',
      ['red', 'blue', 'green', 'black'].map((color) => call('stock', { item: `${color} wool shirt` }, 'in stock')),
    ],
    ['calls with no known result', times(5, () => call('status', {}))],
    [
      'different writes, all acknowledged',
      ['one', 'two', 'three', 'four'].map((word) => call('note', { text: `remember step ${word}` }, 'ok')),
    ],
    [
      'one thought over different writes',
      [...'abcd'].map((file) => call('write', { file }, 'ok', { reasoning: 'Now I will write the next file' })),
    ],
    ['searches for different things', times(4, (i) => call('search', { q: `orders in week ${i}` }, []))],
    ['sub-agents that each read one file', times(3, (i) => call('read', { page: 1 }, 'text', { subagent: `s${i}` }))],
  ])('%s is no loop', (_, turns) => {
    expect(rulesOf(...turns)).toEqual([]);
  });
});

describe('tools and arguments', () => {
  test.each([
    "Tool 'fly' not found",
    'Error: this tool does not exist',
    'There is no tool called fly.',
    'Function not found: fly',
    'Unknown tool. Available: walk, run',
    'Error: Unknown tool: fly',
    'Error: fly is not a valid tool, try one of [walk].',
    'Error: No such tool available: fly',
  ])('"%s" names an unknown tool', (result) => {
    expect(rulesOf(call('fly', {}, result))).toEqual(['unknown_tool/runtime_denied']);
  });

  test.each(["git: unknown command 'fly-by'", 'Error: file not found', 'Error: tool fly failed: page not found'])(
    '"%s" does not',
    (result) => {
      expect(rulesOf(call('fly', {}, result))).toEqual([]);
    },
  );

  const waiting = (args, seconds = { type: 'INTEGER' }) =>
    call('wait', args, 'ok', {
      tools: [{ name: 'wait', inputSchema: { type: 'object', properties: { seconds }, required: ['seconds'] } }],
    });

  test('the offered tools and their schemas are checked', () => {
    expect(rulesOf(waiting({ seconds: 3 }), call('nap', {}, 'ok'))).toEqual(['unknown_tool/not_offered']);
    expect(findingsOf(waiting({ seconds: 'ten' }))[0].message).toMatch(/seconds must be integer/);
    expect(rulesOf(waiting('{"seconds":'))).toEqual(['invalid_arguments/schema']);
  });

  test('one keyword that cannot be used does not switch the others off', () => {
    expect(rulesOf(waiting({ seconds: 'ten' }, { type: 'integer', pattern: '(?=a)' }))).toEqual([
      'invalid_arguments/schema',
    ]);
    expect(rulesOf(waiting({ seconds: 19.99 }, { multipleOf: 0.01, nullable: true }))).toEqual([]);
  });

  test('a schema that is broken, or whose pattern would take for ever, does no harm', () => {
    expect(rulesOf(waiting({ seconds: 1 }, { $ref: '#/nowhere' }))).toEqual([]);
    expect(rulesOf(waiting({ seconds: `${'a'.repeat(200)}!` }, { pattern: '^(a+)+$' }))).toEqual([
      'invalid_arguments/schema',
    ]);
  });
});

describe('invented_id', () => {
  const asked = (input, ...turns) => rulesOf({ input }, ...turns);

  test('a part of a number is not that number, however many came before', () => {
    const guesses = times(150, (i) => call('get', { order_id: `A_${i}00` }, `Data: ${i} rows`));
    expect(
      findingsOf({ input: 'Order 123456' }, ...guesses, call('get', { order_id: '1234' }, 'x')).at(-1).message,
    ).toContain('"1234"');
  });

  test('an id by name or shape, or a path, that the model was never given', () => {
    const tools = [{ name: 'get', description: 'For example, order_id A_77' }];
    expect(asked('Find my order', call('get', { order_id: 'A_77' }, 'x', { tools }))).toEqual(['invented_id/id']);
    expect(
      asked('Find it', { response: 'It may be ZFA04Y' }, call('get', { items: [{ ref: 'ZFA04Y' }] }, 'x')),
    ).toEqual(['invented_id/id']);
    expect(asked('Fix it', call('read', { path: 'src/guess.ts' }, 'Error: no such file'))).toEqual([
      'invented_id/path',
    ]);
  });

  test.each([
    ['given by the user in another form', 'Order #w-123 456? No, w123456', [call('get', { order_id: 'W123456' }, 'x')]],
    ['given by a tool', 'Find it', [call('list', {}, '[{"id":90210}]'), call('get', { userId: 90210 }, 'x')]],
    ['a number in free text', 'Find it', [call('search', { query: 'invoice 998877' }, 'x')]],
    ['a new file', 'Write it', [call('write_file', { path: 'notes.md' }, 'ok')]],
    ['where the input is unknown', undefined, [call('get', { order_id: 'A_77' }, 'x')]],
  ])('not when it is %s', (_, input, turns) => {
    expect(asked(input, ...turns)).toEqual([]);
  });
});

describe('abandonment', () => {
  const outcomeOf = (response) => sessionOf(...numbered([{ input: 'Help', response }])).outcome;

  test.each([
    'I’m sorry, I wasn’t able to find the report. Is there anything else I can help with?',
    "Unfortunately I can't complete this request.",
    "I searched three sources but **couldn't** find the answer.",
    'I am unable to find the refund policy.',
    "I wasn't able to complete the booking. Would you like me to try again later?",
    'Unfortunately, the refund could not be processed.',
    'Agent stopped due to iteration limit or time limit.',
    'Leider konnte ich die Bestellung nicht finden.',
  ])('"%s" gives up', (response) => {
    expect(outcomeOf(response)).toBe('abandoned');
  });

  test.each([
    "I can't refund this myself; I've escalated the ticket.",
    'Your flight is booked. Note that I cannot change seats.',
    "Refunds take 5 days. Sorry I couldn't answer sooner.",
    'Sorry for the wait! It ships today.',
    "I couldn't find any bugs in this file.",
    "I couldn't reach the API, so I used the cached figures: 42.",
    "I can't find that order. Could you check the number?",
    "I can't do this myself, so I am transferring you to a colleague.",
    'I cannot refund it: our policy allows returns for 30 days.',
  ])('"%s" does not', (response) => {
    expect(outcomeOf(response)).toBe('success');
  });

  test('only the last run decides the outcome, and a dismissal takes it back', () => {
    const gaveUp = { input: 'Help', response: "I couldn't do it." };
    expect(sessionOf(...numbered([gaveUp, { input: 'Again', response: 'Done.' }]))).toMatchObject({
      outcome: 'success',
      findings: [{ turns: [1] }],
    });
    const events = numbered([gaveUp]);
    const dismissal = { type: 'feedback', id: 'd', value: true, findingId: sessionOf(...events).findings[0].id };
    expect(sessionOf(...events, dismissal)).toMatchObject({
      outcome: 'success',
      findings: [{ dismissed: true }],
      feedback: [],
    });
  });
});

describe('ignored_error', () => {
  const failing = call('cancel', { order: 1 }, { error: 'Already shipped' });

  test.each(["Done! Don't forget your passport.", 'I fixed the issue and all tests pass.'])(
    '"%s" claims success, even after looking around',
    (response) => {
      expect(rulesOf(failing, call('get_profile', {}, 'Gold'), { response })).toEqual([
        'ignored_error/claimed_success',
      ]);
    },
  );

  test('an unchanged repeat, and a claim of success', () => {
    expect(findingsOf(failing, failing)).toMatchObject([{ rule: 'repeated', turns: [1, 2] }]);
    expect(rulesOf(failing, { response: 'Your order has been cancelled.' })).toEqual(['ignored_error/claimed_success']);
  });

  test.each([
    ['a retry after a passing fault that works', [call('get', {}, { error: 'timed out' }), call('get', {}, 'fine')]],
    ['a repeat after a fix', [failing, call('edit', { line: 1 }, 'ok'), failing]],
    ['bad news', [failing, { response: 'Your request has been declined.' }]],
    ['an honest answer', [failing, { response: 'It has been shipped, so cancelling failed.' }]],
  ])('not %s', (_, turns) => {
    expect(rulesOf(...turns)).toEqual([]);
  });
});

test("context pressure goes by the model's own limit", () => {
  const kindsAt = (tokens) =>
    sessionOf(chat({ id: 2, usage: [tokens, 1], output: [text('assistant', 'Hi')] })).findings.map(({ kind }) => kind);
  expect([kindsAt(100_000), kindsAt(120_000)]).toEqual([[], ['context_pressure']]);
});

test('a budget is found at the turn that passes it', () => {
  const settings = { ...assembly.settings, limits: { ...assembly.settings.limits, steps: 4, toolCalls: 2 } };
  const { findings } = assemble(
    numbered(filler(6)).map((event) => storedEvent(event)),
    { ...assembly, settings },
  );
  expect(findings).toMatchObject([
    { rule: 'toolCalls', turns: [3] },
    { rule: 'steps', turns: [5] },
  ]);
});
