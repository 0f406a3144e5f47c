import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:http2';
import { status } from '@grpc/grpc-js';
import { expect, onTestFinished, test } from 'vitest';
import { EXPORT_TRACES, grpcAddress, grpcSender } from '../test/grpc.ts';
import { attribute, field, oneSpan, textValue } from '../test/protobuf.ts';
import { startServer } from '../test/server.ts';

const MIB = 1024 * 1024;
const withGrpc = (options) => startServer({ ...options, flags: ['--grpc-port', '0'] });
const spanOf = (session, ...fields) => oneSpan(attribute(9, 'session.id', field(1, Buffer.from(session))), ...fields);

function framed(message) {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** A call whose bytes the test writes itself. `ended` resolves to its gRPC status, if it gets one. */
async function openCall(server) {
  const session = connect(`http://${await grpcAddress(server)}`).on('error', () => {});
  onTestFinished(() => session.destroy());
  const call = session.request({ ':method': 'POST', ':path': EXPORT_TRACES, 'content-type': 'application/grpc' });
  const ended = new Promise((resolve) => {
    const read = (headers) => headers['grpc-status'] && resolve(Number(headers['grpc-status']));
    call.on('response', read).on('trailers', read).on('close', resolve);
  });
  call.on('error', () => {}).resume();
  return { session, call, ended, write: (bytes) => new Promise((resolve) => call.write(bytes, resolve)) };
}

/** Sends all but the end of 4 MiB, and then a byte now and then. */
async function trickleOverHttp(server, start) {
  const upload = request(`${server.url}/v1/traces`, { method: 'POST', headers: { 'content-length': 4 * MIB } });
  const ended = new Promise((resolve) => upload.on('response', (reply) => resolve(reply.statusCode)));
  upload.on('error', () => {});
  await new Promise((resolve) => upload.write(start, resolve));
  const trickle = setInterval(() => upload.write('.'), 200);
  onTestFinished(() => {
    clearInterval(trickle);
    upload.destroy();
  });
  return { ended };
}

async function trickleOverGrpc(server, start) {
  const { write, ended } = await openCall(server);
  await write(start);
  return { ended };
}

test.each([
  ['HTTP', trickleOverHttp, 503],
  ['gRPC', trickleOverGrpc, status.UNAVAILABLE],
])('slow senders over %s that fill the memory for bodies shut nobody out', async (_, trickle, refusal) => {
  const server = await withGrpc();
  const start = framed(Buffer.alloc(4 * MIB)).subarray(0, 4 * MIB - 2000);
  const slow = await Promise.all(Array.from({ length: 48 }, () => trickle(server, start)));

  const large = attribute(9, 'large', textValue(6 * MIB));
  const overGrpc = await grpcSender(server, 'identity');
  const replies = await Promise.all([
    server.call('POST', '/v1/turns', { session_id: 'small', turn: 1, response: 'word '.repeat(100_000) }),
    server.call('POST', '/v1/traces', spanOf('large', large), { 'content-type': 'application/x-protobuf' }),
    overGrpc(spanOf('large', large)),
  ]);
  expect(replies).toMatchObject([{ status: 200 }, { status: 200 }, { code: status.OK }]);
  expect(await Promise.race(slow.map(({ ended }) => ended))).toBe(refusal);
});

test('a stop finishes the gRPC call in hand', async () => {
  const server = await withGrpc();
  const message = framed(spanOf('in hand'));
  const { session, call, write, ended } = await openCall(server);
  await write(message.subarray(0, 20));
  await new Promise((resolve) => session.ping(resolve));
  const stopped = server.stop();
  await once(session, 'goaway');
  call.end(message.subarray(20));
  expect(await ended).toBe(status.OK);
  expect(await stopped).toMatchObject({ status: 0 });
  expect(await (await startServer({ dataDir: server.dataDir })).list()).toMatchObject([{ id: 'in hand' }]);
});

test('a gRPC call that is cut off, doubled, reset, too large or unknown stores nothing, and the server goes on', async () => {
  const server = await withGrpc();
  const message = framed(spanOf('broken'));
  for (const bytes of [message.subarray(0, 3), message.subarray(0, -1), Buffer.concat([message, message])]) {
    const { call, ended } = await openCall(server);
    call.end(bytes);
    expect(await ended).toBe(status.INVALID_ARGUMENT);
  }
  const { session, write } = await openCall(server);
  await write(message.subarray(0, 20));
  session.destroy(new Error('The sender failed.'));

  const send = await grpcSender(server, 'identity');
  expect(await send(Buffer.alloc(65 * MIB))).toMatchObject({ code: status.RESOURCE_EXHAUSTED });
  expect(await send(spanOf('unknown'), '/grpc.health.v1.Health/Check')).toMatchObject({ code: status.UNIMPLEMENTED });
  expect(await send(spanOf('good'))).toMatchObject({ code: status.OK });
  expect(await server.list()).toMatchObject([{ id: 'good' }]);
  expect(server.output.stderr).not.toContain('Failed');
});
