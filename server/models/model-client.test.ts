import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { BatchReply, MergeReply } from '../../lib/patterns/review.ts';
import { FAKE_KEYS, REFUSALS, startMockProvider } from '../../test/mock-provider.ts';
import { CapReached, SpendingCap } from '../jobs/spending-cap.ts';
import { CutShort } from './failures.ts';
import { ModelClient } from './model-client.ts';
import { Models } from './providers.ts';

const question = { system: 'Count.', prompt: 'One', schema: z.object({ n: z.number() }), maxOutputTokens: 100 };
/** A dollar for each 100 tokens of output, which makes that the worst case of a call. */
const prices = [{ model: 'priced', input: 0, output: 10_000 }];

async function setUp(reply, { maxUsd = 10, ...options } = {}) {
  const mock = await startMockProvider({ reply });
  onTestFinished(mock.close);
  const services = { models: new Models(mock.env), now: () => Date.UTC(2026, 0, 5) };
  const cap = new SpendingCap(maxUsd);
  const defaults = { model: 'openai:priced', prices, cap, signal: new AbortController().signal, backOffMs: 1 };
  return { mock, cap, client: await ModelClient.open(services, { ...defaults, ...options }) };
}

test.each(['openai', 'anthropic', 'google'])(
  '%s is asked with its own key, and its usage is priced',
  async (provider) => {
    const { mock, cap, client } = await setUp(() => ({ text: '{"n":1}', usage: { input: 9, output: 25 } }), {
      model: `${provider}:priced`,
    });
    expect(await client.ask(question)).toEqual({ n: 1 });
    expect(mock.requests).toMatchObject([{ provider, system: 'Count.', prompt: 'One' }]);
    expect(JSON.stringify(mock.requests[0].headers).match(/fake-key-\w+/g)).toEqual([FAKE_KEYS[provider]]);
    expect(cap.spentUsd).toBeCloseTo(0.25);
  },
);

test('calls made at once use the cap up, and do not pass it', async () => {
  const { mock, cap, client } = await setUp(() => ({ text: '{"n":1}', usage: { input: 9, output: 50 } }), {
    maxUsd: 3.2,
  });
  const results = await Promise.allSettled(Array.from({ length: 20 }, () => client.ask(question)));
  expect(mock.requests).toHaveLength(5);
  expect(cap.spentUsd).toBeCloseTo(2.5);
  expect(results.filter(({ reason }) => reason instanceof CapReached)).toHaveLength(15);
});

test('a model without a price is refused', async () => {
  await expect(setUp(() => '', { model: 'openai:homemade' })).rejects.toThrow('turnreel prices set homemade');
});

test('overload and an unreadable reply are tried again', async () => {
  const replies = [{ status: 429 }, 'Hm', '{"n":3}'];
  const { client } = await setUp(() => replies.shift());
  expect(await client.ask(question)).toEqual({ n: 3 });
});

test('a refused key is not tried again, costs nothing and is not repeated', async () => {
  const { mock, cap, client } = await setUp(() => ({ status: 401, message: `Bad key ${FAKE_KEYS.openai}` }));
  await expect(client.ask(question)).rejects.toThrow('openai:priced failed with 401: Bad key [key]');
  expect([mock.requests.length, cap.spentUsd]).toEqual([1, 0]);
});

test('a call that times out counts at its worst', async () => {
  const { cap, client } = await setUp(() => new Promise(() => {}), { timeoutMs: 20, attempts: 2 });
  await expect(client.ask(question)).rejects.toThrow('no reply in 0.02 s');
  expect(cap.spentUsd).toBeCloseTo(2);
});

test('the signal ends a call under way', async () => {
  const cancel = new AbortController();
  const { mock, client } = await setUp(() => new Promise(() => cancel.abort(new Error('Enough'))), {
    signal: cancel.signal,
  });
  await expect(client.ask(question)).rejects.toThrow('Enough');
  expect(mock.requests).toHaveLength(1);
});

test.each([
  ['openai:gpt-4o-mini', (body) => body.response_format.json_schema.schema],
  ['anthropic:claude-haiku-4-5', (body) => body.output_config.format.schema],
  ['google:gemini-2.5-flash', (body) => body.generationConfig.responseSchema],
])('%s is asked for structured output, with every field required', async (model, schemaIn) => {
  const { mock, client } = await setUp(() => '{"patterns":[]}', { model });
  for (const schema of [BatchReply, MergeReply]) await client.ask({ ...question, schema });
  for (const { body } of mock.requests) {
    const { required, properties } = schemaIn(body).properties.patterns.items;
    expect(required).toEqual(Object.keys(properties));
    expect(properties.explanation).toEqual({ type: 'string' });
  }
});

test.each([
  { status: 400, message: 'This response_format type is unavailable now' },
  { status: 422, message: 'Unprocessable' },
  { status: 500, message: 'response_format type must be one of "text" or "json_object"' },
])('a server that refuses a schema with $status is asked without one from then on', async (refusal) => {
  const { mock, client } = await setUp(({ body }) => (body.response_format ? refusal : '{"n":1}'));
  expect([await client.ask(question), await client.ask(question)]).toEqual([{ n: 1 }, { n: 1 }]);
  expect(mock.requests).toHaveLength(3);
});

test.each(['openai', 'anthropic', 'google'])(
  'a reply that %s cuts at the output limit is paid for once',
  async (provider) => {
    const { mock, cap, client } = await setUp(
      () => ({ text: '{"n":1}', usage: { input: 9, output: 100 }, cut: true }),
      {
        model: `${provider}:priced`,
      },
    );
    await expect(client.ask(question)).rejects.toThrow(/100 output tokens.*--max-output-tokens/);
    expect([mock.requests.length, cap.spentUsd]).toEqual([1, expect.closeTo(1)]);
  },
);

test.each([
  [9000, 3000, true],
  [4000, 4096, true],
  [4000, 2050, true],
  [4000, 4300, false],
])('a prompt of %i words that counts as %i tokens was cut: %s', async (words, input, isCut) => {
  const { mock, client } = await setUp(() => ({ text: '{"n":1}', usage: { input, output: 5 } }));
  const result = await client.ask({ ...question, prompt: 'word '.repeat(words) }).catch((error) => error);
  expect([result instanceof CutShort, mock.requests.length]).toEqual([isCut, 1]);
});

test.each([
  ['google', REFUSALS.googleBadKey, 'API key not valid'],
  ['google', REFUSALS.googleQuota('Day', '3s'), 'quota'],
  ['anthropic', REFUSALS.anthropicNoCredit, 'credit balance'],
  ['openai', REFUSALS.openaiNoCredit, 'quota'],
  ['openai', { status: 429, headers: { 'retry-after': '3600' } }, '429'],
])('%s refuses every call: %#', async (provider, refusal, cause) => {
  const { mock, client } = await setUp(() => refusal, { model: `${provider}:priced` });
  await expect(client.ask(question)).rejects.toMatchObject({
    refusesAll: true,
    message: expect.stringContaining(cause),
  });
  expect(mock.requests).toHaveLength(1);
});

test.each([
  ['google', REFUSALS.googleQuota('Minute', '88s'), 89_000],
  ['openai', { status: 429, headers: { 'retry-after': '7' } }, 7000],
  ['openai', { status: 503, headers: { 'retry-after': 'Mon, 05 Jan 2026 00:00:20 GMT' } }, 20_000],
])('%s is given the wait that it asks for: %#', async (provider, refusal, ms) => {
  const replies = [refusal, '{"n":1}'];
  const sleep = vi.fn();
  const { client } = await setUp(() => replies.shift(), { model: `${provider}:priced`, sleep });
  expect(await client.ask(question)).toEqual({ n: 1 });
  expect(sleep.mock.calls).toEqual([[ms]]);
});

test('an empty variable is unset', async () => {
  const environment = { OPENAI_BASE_URL: '', OPENAI_API_KEY: 'k\n', ANTHROPIC_BASE_URL: ' ', ANTHROPIC_API_KEY: 'k' };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const models = new Models({ ...environment, GEMINI_BASE_URL: '', GEMINI_API_KEY: ' ' });
  // These only read the address that the SDK was left with. Nothing is sent.
  expect((await models.language('openai:m')).config.url({ path: '' })).toBe('https://api.openai.com/v1');
  expect((await models.language('anthropic:m')).config.baseURL).toBe('https://api.anthropic.com/v1');
  await expect(models.language('google:m')).rejects.toThrow('There is no key for google');
  await expect(new Models({ OPENAI_BASE_URL: 'localhost:1' }).language('openai:m')).rejects.toThrow('takes an http');
});
