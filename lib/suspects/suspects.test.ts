import { expect, test } from 'vitest';
import { record, sessionOf } from '../../test/events.ts';
import { findSuspects, ranked } from './index.ts';
import { strayChange, writesOf } from './writes.ts';

const call = (name, result, more = {}) => ({ tool_calls: [{ name, args: { order: 'A1' }, result, ...more }] });
const fails = (name, error = 'Timed out') => call(name, null, { error });
const session = (turns) =>
  sessionOf(
    ...turns.map((turn, i) => record({ turn: i + 1, ...(i === 0 && { input: 'Sort out order A1.' }), ...turn })),
  );
const suspects = (...turns) => ranked(findSuspects(session(turns)));
const DONE = { response: 'That is all.', outcome: 'failure' };
const expecting = (...actions) => ({ metadata: { expected_actions: actions } });
const REFUND = { name: 'refund_order', arguments: { order: 'B2' } };

test.each([
  [
    'other arguments than expected',
    [call('get_order', 'ok'), call('refund_order', 'ok'), { ...DONE, ...expecting(REFUND) }],
    2,
    'expected_call',
    /"A1" as order, and "B2"/,
  ],
  [
    'an expected call that is missing',
    [call('get_order', 'ok'), { ...DONE, ...expecting(REFUND) }],
    2,
    'expected_call',
    /refund_order was expected/,
  ],
  [
    'a change that was not expected',
    [call('cancel_order', 'ok'), { ...DONE, ...expecting({ name: 'get_order', arguments: {} }) }],
    1,
    'expected_call',
    /cancel_order/,
  ],
  [
    'the loop that used up the steps',
    [call('a', 1), ...Array(3).fill(call('b', 'same')), { error: 'Max iterations reached' }],
    2,
    'ending_error',
    /b was called 3 times/,
  ],
  [
    'the result that filled the context',
    [call('read', 'x'.repeat(30_000)), call('b', 1), { model_call: { error: 'maximum context length exceeded' } }],
    1,
    'ending_error',
    /30,000 characters/,
  ],
  [
    'the tool that made the agent give up',
    [fails('refund'), call('notify', 'ok'), { response: "Sorry, I couldn't refund it." }],
    1,
    'finding',
    /refund failed/,
  ],
  [
    'a last reply that was cut off',
    [call('a', 1), { response: 'First,', model_call: { finish_reason: 'max_tokens' } }],
    2,
    'finding',
    /token limit/,
  ],
  [
    'the reply that the user corrected',
    [{ response: 'It is blue.' }, { input: "No, that's wrong.", ...DONE }],
    1,
    'corrected',
    /that's wrong/,
  ],
  [
    'the reply after which the user asked again',
    [
      { input: 'When does my parcel arrive here?', response: 'Hello!' },
      { input: 'When does my parcel arrive here??', ...DONE },
    ],
    1,
    'corrected',
    /ask again/,
  ],
  [
    'a figure from nowhere',
    [
      call('get', 'Costs 19.50 or 25.00'),
      { response: 'You save 5.50.' },
      { input: 'And?', response: 'You have 60 days.' },
      { input: 'Hm', ...DONE },
    ],
    3,
    'unsourced',
    /"60"/,
  ],
  [
    'a name from nowhere',
    [{ response: 'Please write to Maria Lopez.' }, { input: 'Fine', ...DONE }],
    1,
    'unsourced',
    /Maria Lopez/,
  ],
  ['an empty result', [call('search', []), call('read', 'Text'), DONE], 1, 'hollow_result', /gave nothing/],
  ['a blocked result', [call('open', 'Verify you are human'), DONE], 1, 'hollow_result', /was blocked/],
  [
    'where the answer came from',
    [call('a', 'Paris?'), call('b', 'It is Lyon'), { ...DONE, response: 'The answer is Lyon.' }],
    2,
    'answer_origin',
    /Lyon/,
  ],
  [
    'a look-up that was expected by name',
    [call('send_email', 'ok'), { ...DONE, metadata: { expected_tools: ['get_policy'] } }],
    2,
    'expected_call',
    /get_policy/,
  ],
  [
    'a wrong value deep in the arguments',
    [
      call('refund_order', 'ok', { args: { to: [{ id: 1, sum: 5 }] } }),
      { ...DONE, ...expecting({ name: 'refund_order', arguments: { to: [{ id: 1, sum: 6 }] } }) },
    ],
    1,
    'expected_call',
    /5 as to.0.sum, and 6/,
  ],
  [
    'a result that says it is cut',
    [call('read', { text: 'x', truncated: true }), DONE],
    1,
    'hollow_result',
    /was cut off/,
  ],
  [
    "a sub-agent's invention",
    [
      call('ask', 'It is 60 days'),
      { subagent: 'policy', response: 'It is 60 days' },
      { ...DONE, response: 'You have 60 days.' },
    ],
    2,
    'unsourced',
    /"60"/,
  ],
])('the first suspect is %s', (_, turns, turn, rule, evidence) => {
  expect(suspects(...turns)[0]).toMatchObject({ turn, rule, evidence: expect.stringMatching(evidence) });
});

test.each([
  'No, I wanted the blue ones.',
  "That's not my order.",
  'You cancelled the wrong order!',
  'Incorrect. Try again.',
  "You didn't answer my question.",
])('"%s" is a correction', (input) => {
  expect(suspects({ response: 'Done.' }, { input, ...DONE })[0]).toMatchObject({ turn: 1, rule: 'corrected' });
});

const stating = (response) =>
  suspects(call('get', 'Due 2026-03-14 for Jane Doe, in 5 boxes'), { response }, { input: 'Hm', ...DONE })[0].rule;

test.each([
  'You have 7 days.',
  'It costs $8.',
  'You have sixty days.',
  'It comes on April 14.',
  'Ask for Dr. Patel.',
  'Maria McDonald will call.',
])('"%s" is from nowhere', (response) => {
  expect(stating(response)).toBe('unsourced');
});

test.each(['It comes on Saturday, March 14, 2026.', 'I found 2 things for Jane Doe, in 5 days.'])(
  '"%s" has its sources',
  (response) => {
    expect(stating(response)).toBe('last_resort');
  },
);

test('what the agent recovered from is no suspect', () => {
  const loop = Array(3).fill(call('list', 'same'));
  const onward = [1, 2, 3, 4].map((n) => call('read', `Page ${n}`));
  expect(suspects(fails('get'), call('get', 'ok'), ...loop, ...onward, DONE)).toMatchObject([
    { turn: 10, rule: 'last_resort', strong: false },
  ]);
});

test('a tool for which the agent found another is no suspect of a wrong answer', () => {
  const turns = [fails('fetch_a'), call('fetch_b', 'ok'), { response: 'Fine.', feedback: { value: 'down' } }];
  expect(suspects(...turns)).toMatchObject([{ turn: 3, rule: 'last_resort' }]);
});

test("a person's mark comes first, and is no rating", () => {
  const turns = [{ ...call('a', 1), feedback: { name: 'cause', value: true } }, { model_call: { error: '401' } }];
  expect(suspects(...turns)).toMatchObject([
    { turn: 1, rule: 'marked', strong: true },
    { turn: 2, strong: true },
  ]);
  expect(session(turns).feedback).toMatchObject([{ reading: null }]);
});

test('a change is stray only if no passing trial made it, whatever its wording', () => {
  const writes = (order, note) =>
    writesOf(session([call('get_order', 1), call('send_note', 'ok', { args: { order, note } })]));
  const passing = [writes('A1', 'We are so very sorry for the long wait')];
  expect(strayChange(writes('A1', 'Please do accept our apologies for the delay'), passing, null)).toBeUndefined();
  expect(strayChange(writes('B2', 'x'), passing, null)).toMatchObject({ turn: 2, rule: 'stray_change' });
  expect(strayChange(writes('B2', 'x'), [], null)).toBeUndefined();
});
