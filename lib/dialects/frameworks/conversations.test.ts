import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readOpenAiAgentsBatch } from '../../../ingest/openai-agents.ts';
import { readJsonTraces } from '../../../ingest/otlp/json-traces.ts';
import { readProtobufTraces } from '../../../ingest/otlp/protobuf-traces.ts';
import { sessionOf } from '../../../test/events.ts';
import { wholeContext } from '../../model/carried-context.ts';

const READERS = {
  'google-adk': (body) => readJsonTraces(JSON.parse(body)),
  mastra: readProtobufTraces,
  'anthropic-sdk': (body) => readProtobufTraces(gunzipSync(body)),
  'openai-agents': (body) => readOpenAiAgentsBatch(JSON.parse(body)),
  'openai-agents-chat': (body) => readOpenAiAgentsBatch(JSON.parse(body)),
};

function captured(stack, scenario = 'ok') {
  const body = readFileSync(new URL(`../../../test/fixtures/captures/${stack}/${scenario}/001.bin`, import.meta.url));
  return sessionOf(...READERS[stack](body).arrivals.map(({ event }) => event));
}

describe('a capture reads as a conversation', () => {
  test.each(Object.keys(READERS))('%s: arguments and results are plain values', (stack) => {
    expect(captured(stack).turns[1].calls).toMatchObject([
      { args: { amount: 842, from: 'CHF', to: 'JPY' }, result: { amount: 143140, currency: 'JPY' } },
    ]);
  });

  test.each(['google-adk', 'mastra', 'anthropic-sdk'])('%s: thoughts are apart from replies', (stack) => {
    const [first, , third] = captured(stack).turns;
    expect(first.reasoning).toBe('Weather and flights are independent, so I will look up both at once.');
    expect(first.response).toBeUndefined();
    expect(third.response).toMatch(/^It is 18 °C/);
    expect(third.reasoning).toBeUndefined();
  });

  test.each(['google-adk', 'mastra', 'anthropic-sdk', 'openai-agents-chat'])('%s: contexts are whole', (stack) => {
    const context = wholeContext(captured(stack).turns[2]);
    const results = context.flatMap(({ parts }) => parts).filter(({ type }) => type === 'tool_call_response');
    expect(context.slice(0, 2).map(({ role }) => role)).toEqual(['system', 'user']);
    expect(results).toHaveLength(3);
  });

  test.each(['google-adk', 'mastra', 'openai-agents', 'openai-agents-chat'])('%s: turns know their tools', (stack) => {
    expect(captured(stack).turns.map(({ tools }) => tools?.length)).toEqual([5, 5, 5, 5]);
  });

  test.each(['mastra', 'openai-agents'])('%s: the user is known', (stack) => {
    expect(captured(stack).steps.find(({ userId }) => userId).userId).toBe('user-4711');
  });

  test("google-adk: ADK's nudge is not the user's message", () => {
    expect(captured('google-adk', 'unknown-tool').turns[1].input).toBeUndefined();
  });
});
