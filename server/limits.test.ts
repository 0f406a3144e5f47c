import { gzipSync } from 'node:zlib';
import { status } from '@grpc/grpc-js';
import { expect, test } from 'vitest';
import { otlpJson, span } from '../test/events.ts';
import { grpcSender } from '../test/grpc.ts';
import { attribute, field, IDS, oneSpan, textValue } from '../test/protobuf.ts';
import { startServer } from '../test/server.ts';

const OTLP_ROUTES = ['/v1/traces', '/v1/logs', '/api/public/otel/v1/traces', '/otel/v1/traces'];
const OTHER_ROUTES = [
  '/v1/turns',
  '/v1/feedback',
  '/v1/import',
  '/v1/traces/ingest',
  '/api/public/ingestion',
  '/api/public/scores',
];
const PROTOBUF = { 'content-type': 'application/x-protobuf' };
const MIB = 1024 * 1024;

const times = (count, bytes) => Buffer.alloc(count * bytes.length, bytes);

function nestedValue(levels) {
  let value = textValue(1);
  for (let n = 0; n < levels; n++) value = field(5, field(1, value));
  return value;
}

test('every route and gRPC refuse what is past a limit, say which, and go on', async () => {
  const server = await startServer({ flags: ['--grpc-port', '0'] });
  const refuses = async (path, body, expected, message, headers) => {
    const { status, text } = await server.call('POST', path, body, headers);
    expect.soft({ status, text }, path).toEqual({ status: expected, text: expect.stringMatching(message) });
  };

  const bomb = times(1000, gzipSync(Buffer.alloc(MIB, ' ')));
  const tinyValues = `[${'0,'.repeat(5_000_001)}0]`;
  const deep = `{"a":${'['.repeat(900)}${']'.repeat(900)}}`;
  for (const path of [...OTLP_ROUTES, ...OTHER_ROUTES]) {
    await refuses(path, tinyValues, 413, /5,000,000 JSON values/);
    await refuses(path, deep, 400, /deeper than 200/);
  }
  for (const path of ['/v1/traces', '/v1/import']) await refuses(path, bomb, 413, /64 MiB/);
  await refuses('/v1/turns', '{}\n'.repeat(250_001), 413, /250,000 events/);
  await refuses('/v1/feedback', `[${'{},'.repeat(250_000)}{}]`, 413, /250,000 events/);

  const id = 'x'.repeat(1025);
  for (const [path, body, expected] of [
    ['/v1/turns', { session_id: id }, 400],
    ['/v1/feedback', { session_id: id, value: 1 }, 400],
    ['/v1/import', { session_id: id, turn: 1 }, 400],
    ['/v1/traces/ingest', { data: [{ object: 'trace', id: 't', group_id: id }] }, 400],
    ['/api/public/scores', { sessionId: id, value: 1 }, 400],
    ['/api/public/ingestion', { batch: [{ type: 'score-create', body: { sessionId: id, value: 1 } }] }, 207],
    ['/v1/traces', otlpJson(span({ id: 1, 'session.id': id })), 200],
  ]) {
    await refuses(path, body, expected, /1024/);
  }

  const overGrpc = await grpcSender(server);
  const fatResource = field(1, field(1, attribute(1, 'k', textValue(MIB))), field(2, times(300, field(2, IDS))));
  for (const [body, expected, message] of [
    [oneSpan(attribute(9, 'session.id', textValue(1025))), 200, /1024/],
    [oneSpan(attribute(9, 'huge', textValue(32_000_001))), 200, /over 32,000,000 characters/],
    [oneSpan(attribute(9, 'deep', nestedValue(201))), 200, /deeper than 200/],
    [field(1, field(2, times(5_000_001, field(2)))), 413, /5,000,000 fields/],
    [fatResource, 413, /resource attributes/],
  ]) {
    await refuses('/v1/traces', body, expected, message, PROTOBUF);
    const code = expected === 200 ? status.OK : status.RESOURCE_EXHAUSTED;
    expect.soft(await overGrpc(body)).toEqual({ code, text: expect.stringMatching(message) });
  }
  expect(await overGrpc(Buffer.alloc(65 * MIB))).toMatchObject({ code: status.RESOURCE_EXHAUSTED });

  await server.post('/v1/turns', { session_id: 'after', turn: 1 });
  expect(await server.list()).toMatchObject([{ id: 'after' }]);
});
