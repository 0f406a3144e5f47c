// Real SDKs against the built server. Only the model provider is a mock.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createOpenAI } from '@ai-sdk/openai';
import { context, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPLogExporter as GrpcLogExporter } from '@opentelemetry/exporter-logs-otlp-grpc';
import { OTLPLogExporter as ProtobufLogExporter } from '@opentelemetry/exporter-logs-otlp-proto';
import { OTLPTraceExporter as GrpcExporter } from '@opentelemetry/exporter-trace-otlp-grpc';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BatchLogRecordProcessor, LoggerProvider } from '@opentelemetry/sdk-logs';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { startServer } from '../test/server.ts';

const QUESTION = 'Do I need a coat in Tromsø?';
const ANSWER = 'Yes, it is 4 °C. 🧥';
const resource = resourceFromAttributes({ 'service.name': 'packing-helper' });

/** The server, and the exporter options that lead to it. */
async function startReceiver(transport, compression = 'none') {
  const server = await startServer({ flags: transport === 'gRPC' ? ['--grpc-port', '0'] : [] });
  const grpcAddress = () => /gRPC.*(localhost:\d+)/.exec(server.output.stdout)?.[1];
  if (transport === 'gRPC') await expect.poll(grpcAddress, { timeout: 60_000 }).toBeDefined();
  const options = (signal) => ({
    url: transport === 'gRPC' ? `http://${grpcAddress()}` : `${server.url}/v1/${signal}`,
    compression,
    timeoutMillis: 60_000,
  });
  return { server, options };
}

function tracing(exporter) {
  const provider = new NodeTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
  onTestFinished(() => provider.shutdown());
  return { provider, tracer: provider.getTracer('test') };
}

const withCompressions = (exporters) =>
  Object.entries(exporters).flatMap(([transport, Exporter]) =>
    ['none', 'gzip'].map((compression) => [transport, compression, Exporter]),
  );

const chat = (input, output) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': 'gpt-4o',
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
});

describe('OpenTelemetry', () => {
  test.each(withCompressions({ protobuf: ProtobufExporter, JSON: JsonExporter, gRPC: GrpcExporter }))(
    'spans over %s (compression: %s) make a session',
    async (transport, compression, Exporter) => {
      const { server, options } = await startReceiver(transport, compression);
      const { provider, tracer } = tracing(new Exporter(options('traces')));
      const start = Date.UTC(2026, 0, 1);
      const root = tracer.startSpan('invoke_agent', {
        startTime: new Date(start),
        attributes: { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.conversation.id': 'trip/東京' },
      });
      const child = (name, from, to, attributes, status = { code: SpanStatusCode.UNSET }) =>
        tracer
          .startSpan(name, { startTime: new Date(start + from), attributes }, trace.setSpan(ROOT_CONTEXT, root))
          .setStatus(status)
          .end(new Date(start + to));
      const said = (role, part) => JSON.stringify([{ role, parts: [part] }]);
      const call = { type: 'tool_call', id: 'call-1', name: 'get_weather', arguments: { city: 'Tromsø' } };

      child('chat', 0, 400, {
        ...chat(100, 20),
        'gen_ai.input.messages': said('user', { type: 'text', content: QUESTION }),
        'gen_ai.output.messages': said('assistant', call),
      });
      child(
        'execute_tool',
        400,
        450,
        { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': call.name, 'gen_ai.tool.call.id': call.id },
        { code: SpanStatusCode.ERROR, message: 'Timed out' },
      );
      // The session's id is on the root, which comes in a later request.
      await provider.forceFlush();
      child('chat', 450, 900, {
        ...chat(150, 10),
        'gen_ai.output.messages': said('assistant', { type: 'text', content: ANSWER }),
      });
      root.end(new Date(start + 1000));
      await provider.forceFlush();

      expect(await server.list()).toHaveLength(1);
      expect(await server.session('trip/東京')).toMatchObject({
        session: {
          agent: 'packing-helper',
          outcome: 'success',
          startedAt: '2026-01-01T00:00:00.000Z',
          latencyMs: 1000,
          traceIds: [root.spanContext().traceId],
          tokens: { input: 250, output: 30 },
        },
        turns: [
          { input: QUESTION, toolCalls: [{ args: call.arguments, error: 'Timed out', durationMs: 50 }] },
          { response: ANSWER },
        ],
      });
    },
  );

  test.each(withCompressions({ protobuf: ProtobufLogExporter, gRPC: GrpcLogExporter }))(
    'log records over %s (compression: %s) give a span its messages',
    async (transport, compression, Exporter) => {
      const { server, options } = await startReceiver(transport, compression);
      const { provider, tracer } = tracing(new ProtobufExporter({ url: `${server.url}/v1/traces` }));
      const exporter = new Exporter(options('logs'));
      const logs = new LoggerProvider({ resource, processors: [new BatchLogRecordProcessor({ exporter })] });
      onTestFinished(() => logs.shutdown());

      const span = tracer.startSpan('chat', { attributes: chat(100, 20) });
      const emit = (eventName, body) =>
        logs.getLogger('test').emit({ eventName, body, context: trace.setSpan(ROOT_CONTEXT, span) });
      emit('gen_ai.user.message', { content: QUESTION });
      emit('gen_ai.choice', { index: 0, finish_reason: 'stop', message: { content: ANSWER } });
      span.end();
      await logs.forceFlush();
      await provider.forceFlush();

      expect(await server.session(span.spanContext().traceId)).toMatchObject({
        session: { modelCallCount: 1, tokens: { input: 100, output: 20 } },
        turns: [{ input: QUESTION, response: ANSWER }],
      });
    },
  );
});

/** OpenAI's chat completions: it asks for two tools, then answers. */
async function startModel() {
  const provider = createServer(async (request, response) => {
    const { model, messages, stream } = await json(request);
    const answers = messages.at(-1).role === 'tool';
    const calls = ['get_weather', 'get_forecast'].map((name, index) => ({
      index,
      id: `call-${index}`,
      type: 'function',
      function: { name, arguments: '{"city":"Tromsø"}' },
    }));
    const message = { role: 'assistant', ...(answers ? { content: ANSWER } : { tool_calls: calls }) };
    const choice = {
      index: 0,
      finish_reason: answers ? 'stop' : 'tool_calls',
      [stream ? 'delta' : 'message']: message,
    };
    const usage = {
      prompt_tokens: answers ? 1500 : 1200,
      completion_tokens: 40,
      prompt_tokens_details: { cached_tokens: answers ? 1024 : 0 },
      completion_tokens_details: { reasoning_tokens: 8 },
    };
    const body = JSON.stringify({ id: `reply-${messages.length}`, created: 1, model, choices: [choice], usage });
    response.setHeader('content-type', stream ? 'text/event-stream' : 'application/json');
    response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
  }).listen(0, '127.0.0.1');
  await once(provider, 'listening');
  onTestFinished(() => provider.close().closeAllConnections());
  return createOpenAI({ baseURL: `http://127.0.0.1:${provider.address().port}/v1`, apiKey: 'none' }).chat('gpt-4o');
}

test.each([
  ['generateText', async (request) => (await generateText(request)).text],
  ['streamText', (request) => streamText(request).text],
])("the Vercel AI SDK's %s replays with its tools, and tokens are counted once", async (_name, ask) => {
  const { server, options } = await startReceiver('protobuf');
  const { provider, tracer } = tracing(new ProtobufExporter(options('traces')));
  // The SDK nests its spans through the active context.
  provider.register({ propagator: null });
  onTestFinished(() => {
    trace.disable();
    context.disable();
  });
  const inputSchema = z.object({ city: z.string() });
  const answer = await ask({
    model: await startModel(),
    system: 'Help with packing.',
    prompt: QUESTION,
    tools: {
      get_weather: tool({ inputSchema, execute: async ({ city }) => ({ city, celsius: 4 }) }),
      get_forecast: tool({ inputSchema, execute: () => Promise.reject(new Error('No forecast')) }),
    },
    stopWhen: stepCountIs(3),
    experimental_telemetry: { isEnabled: true, tracer, metadata: { sessionId: 'trip', userId: 'u-7' } },
  });
  expect(answer).toBe(ANSWER);

  // A stream's root span ends a moment after its text.
  const read = async () => {
    await provider.forceFlush();
    return server.session('trip');
  };
  await expect.poll(read, { timeout: 30_000 }).toMatchObject({ runs: [{ rootMissing: false }] });
  const { session, turns } = await read();
  expect(session).toMatchObject({
    outcome: 'success',
    userId: 'u-7',
    models: ['gpt-4o'],
    modelCallCount: 2,
    tokens: { input: 2700, cached: 1024, output: 80, reasoning: 16 },
  });
  expect(session.costUsd).toBeCloseTo((1676 * 2.5 + 1024 * 1.25 + 80 * 10) / 1e6, 8);
  expect(turns).toMatchObject([
    {
      input: QUESTION,
      toolCalls: [
        { name: 'get_weather', args: { city: 'Tromsø' }, result: { celsius: 4 }, error: null },
        { name: 'get_forecast', error: expect.stringContaining('No forecast') },
      ],
    },
    { response: ANSWER, toolCalls: [] },
  ]);
});
