import { expect, test } from 'vitest';
import { imported, ndjson } from '../../test/import.ts';

const user = (content) => ({ role: 'user', content });
const says = (content) => ({ role: 'assistant', content });
const call = (id, city) => ({ id, type: 'function', function: { name: 'weather', arguments: `{"city":"${city}"}` } });
const calls = (...all) => ({ role: 'assistant', content: null, tool_calls: all });
const result = (id, content) => ({ role: 'tool', tool_call_id: id, content });

const chat = [
  { role: 'system', content: 'Be brief.' },
  user('Oslo?'),
  calls(call('c', 'Oslo')),
  result('c', 'Rain'),
  says('Wet.'),
];
const anthropic = {
  system: [{ type: 'text', text: 'Be brief.' }],
  messages: [
    user('Oslo?'),
    says([{ type: 'tool_use', id: 'c', name: 'weather', input: { city: 'Oslo' } }]),
    user([{ type: 'tool_result', tool_use_id: 'c', content: 'Rain' }]),
    says([{ type: 'text', text: 'Wet.' }]),
  ],
};
const responses = {
  instructions: 'Be brief.',
  input: [
    user('Oslo?'),
    { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Look it up.' }] },
    { type: 'function_call', call_id: 'c', name: 'weather', arguments: '{"city":"Oslo"}' },
    { type: 'function_call_output', call_id: 'c', output: 'Rain' },
    says([{ type: 'output_text', text: 'Wet.' }]),
  ],
};

test.each([
  ['a bare list', chat],
  ['a message a line', ndjson(...chat)],
  ['a request', { messages: chat }],
  ["Anthropic's blocks", anthropic],
  ['Responses items', responses],
])('%s is a conversation', async (_, file) => {
  const { report, turns, records } = await imported(file);
  expect(report).toMatchObject({ format: 'messages', sessions: 1, rejected: [] });
  expect(turns).toMatchObject([
    { input: 'Oslo?', modelCall: {}, toolCalls: [{ name: 'weather', args: { city: 'Oslo' }, result: 'Rain' }] },
    { input: null, modelCall: {}, response: 'Wet.' },
  ]);
  expect(records[0].system).toBe('Be brief.');
  expect(records.filter((record) => record.context)).toEqual([]);
});

const other = [user('Hi'), says('Hello')];

test.each([
  ['an array of lists', [chat, other]],
  ['a list a line', ndjson(chat, other)],
  ['a request a line', ndjson({ messages: chat }, { messages: other })],
  [
    'messages that name their session',
    ndjson(...other.flatMap((m) => ['a', 'b'].map((id) => ({ ...m, session_id: id })))),
  ],
])('%s is several conversations', async (_, file) => {
  expect((await imported(file)).summaries).toHaveLength(2);
});

test('a run gets its id from its content and experiment', async () => {
  const { store } = await imported(chat);
  expect((await imported(JSON.stringify(chat, null, 2), { store })).summaries).toMatchObject([{ turnCount: 2 }]);
  expect((await imported(chat, { store, experiment: 'a' })).summaries).toMatchObject([{ experiment: 'a' }]);
  expect((await imported(chat, { store, experiment: 'b' })).summaries).toHaveLength(2);
});

test('a named conversation that has grown updates its session', async () => {
  const { store } = await imported({ session_id: 's', messages: chat.slice(0, 3) });
  const { turns } = await imported({ session_id: 's', messages: chat }, { store });
  expect(turns).toMatchObject([{ toolCalls: [{ result: 'Rain' }] }, { response: 'Wet.' }]);
});

test('reused call ids pair in order, and an unanswered call takes no later result', async () => {
  const { turns } = await imported([
    calls(call('c', 'Lima')),
    calls(call('c', 'Oslo'), call('c', 'Rome')),
    result('c', 'Rain'),
    result('c', 'Sun'),
  ]);
  expect(turns.map((turn) => turn.toolCalls.map((made) => made.result))).toEqual([[null], ['Rain', 'Sun']]);
});

test('a last question with no reply is kept, and is no model call', async () => {
  const { session, turns } = await imported([...other, user('Still there?')]);
  expect(turns.at(-1)).toMatchObject({ input: 'Still there?', modelCall: null });
  expect(session.modelCallCount).toBe(1);
});

test('what no field holds goes into the context of the next turn', async () => {
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
  const { records } = await imported([
    ...other,
    user([{ type: 'text', text: 'And this?' }, image]),
    says('A cat.'),
    ...other,
  ]);
  expect(records.map((record) => record.context?.length)).toEqual([undefined, 3, undefined]);
  expect(records[1].context[2].parts).toContainEqual(image);
});

test('the model, usage, tools and other fields are kept', async () => {
  const reply = { ...says('Hello'), usage: { input_tokens: 4, cache_read_input_tokens: 90, output_tokens: 2 } };
  const { session, records } = await imported({
    model: 'm',
    tools: ['weather'],
    split: 'dev',
    messages: [user('Hi'), reply],
  });
  expect(session).toMatchObject({ models: ['m'], tokens: { input: 94, cached: 90, output: 2 } });
  expect(records).toMatchObject([{ tools: ['weather'] }, { metadata: { split: 'dev' } }]);
});
