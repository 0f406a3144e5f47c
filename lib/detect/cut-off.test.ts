import { expect, test } from 'vitest';
import { chat, record, sessionOf, span, text } from '../../test/events.ts';

const rulesIn = (event) => sessionOf(event).findings.map(({ kind, rule }) => `${kind} ${rule}`);
const inference = (fields) => span({ id: 1, 'openinference.span.kind': 'LLM', 'llm.model_name': 'm', ...fields });

test.each([
  ['a list of reasons', chat({ id: 1, 'gen_ai.response.finish_reasons': ['length'] }), 'token_limit'],
  ['the JSON of one', chat({ id: 1, 'gen_ai.response.finish_reasons': '["content_filter"]' }), 'content_filter'],
  ["an enum's name", chat({ id: 1, 'gen_ai.response.finish_reason': 'FinishReason.MAX_TOKENS' }), 'token_limit'],
  [
    'the message',
    chat({ id: 1, output: [{ ...text('assistant', 'First,'), finish_reason: 'length' }] }),
    'token_limit',
  ],
  ["a provider's reply", inference({ 'output.value': '{"content":[],"stop_reason":"max_tokens"}' }), 'token_limit'],
  ['a turn record', record({ turn: 1, model_call: { finishReason: 'SAFETY' } }), 'content_filter'],
])('a reply that was cut off shows in %s', (_, event, rule) => {
  expect(rulesIn(event)).toEqual([`cut_off ${rule}`]);
});

test('a whole reply, a probe of one token and a reply that quotes a reason are not cut off', () => {
  const events = [
    chat({ id: 1, 'gen_ai.response.finish_reasons': ['stop'] }),
    chat({ id: 1, usage: [9, 1], 'gen_ai.response.finish_reasons': ['length'] }),
    chat({ id: 1, output: [text('assistant', 'It gives {"finish_reason":"length"}')] }),
  ];
  expect(events.flatMap(rulesIn)).toEqual([]);
});
