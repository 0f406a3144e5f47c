import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerHttp2Session, type ServerHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';
import { bind, DRAIN_MS } from '../listen.ts';
import { decompress } from './body.ts';
import { type BodyMemory, MAX_BODY_BYTES } from './body-memory.ts';

/*
 * Unary gRPC calls, on Node's HTTP/2. A gRPC library shows a message only once it is whole and decompressed,
 * so under one, neither a slow sender nor the memory that messages take could be seen.
 */

export interface GrpcListening {
  port: number;
  /** Stops accepting, and resolves once the calls in hand are answered. */
  close(): Promise<void>;
}

/** Before a message stand a byte that says whether it is compressed, and four that give its length. */
const PREFIX_BYTES = 5;
const HEADERS = { ':status': 200, 'content-type': 'application/grpc', 'grpc-accept-encoding': 'identity,deflate,gzip' };

export async function readMessage(
  call: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  memory: BodyMemory,
): Promise<Buffer> {
  call.on('close', () => call.readableEnded || memory.release());
  const framed = await memory.read(call, PREFIX_BYTES + MAX_BODY_BYTES);
  if (framed.length < PREFIX_BYTES || framed.readUInt32BE(1) !== framed.length - PREFIX_BYTES)
    throw invalid('The call broke off, or did not hold exactly one message.');
  const message = framed.subarray(PREFIX_BYTES);
  return framed[0] ? decompress(message, String(headers['grpc-encoding'] ?? 'identity'), memory) : message;
}

const isOver = (call: ServerHttp2Stream) => call.closed || call.destroyed;

export function respond(call: ServerHttp2Stream, message: Uint8Array): void {
  if (isOver(call)) return;
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  call.respond(HEADERS, { waitForTrailers: true });
  call.on('wantTrailers', () => call.sendTrailers({ 'grpc-status': 0 }));
  call.end(Buffer.concat([prefix, message]));
}

export function refuse(call: ServerHttp2Stream, code: number, message: string): void {
  if (isOver(call)) return;
  const status = { 'grpc-status': code, 'grpc-message': encodeURI(message.toWellFormed()) };
  call.respond({ ...HEADERS, ...status }, { endStream: true });
  // The rest of its message is not wanted.
  if (!call.readableEnded) call.resume().close();
}

/** The reply to a ping comes after every call that the sender had begun, so none of those is turned away. */
function closeAfterCalls(session: ServerHttp2Session): void {
  if (session.closed || session.destroyed) return;
  session.ping(() => session.close());
  setTimeout(() => session.close(), SECOND).unref();
}

export async function listenForCalls(
  host: string,
  wantedPort: number,
  answer: (call: ServerHttp2Stream, headers: IncomingHttpHeaders) => void,
  log: Logger,
): Promise<GrpcListening> {
  const sessions = new Set<ServerHttp2Session>();
  const sockets = new Set<Socket>();
  const keepWhileOpen = <T extends Socket | ServerHttp2Session>(open: Set<T>, item: T) => {
    open.add(item);
    item.on('close', () => open.delete(item));
  };
  const create = () =>
    createServer({ settings: { maxConcurrentStreams: 16 } })
      .on('connection', (socket: Socket) => keepWhileOpen(sockets, socket))
      .on('session', (session) => keepWhileOpen(sessions, session))
      .on('stream', (call, headers) => {
        // A sender's reset is an error of the stream, and only ends that call.
        call.on('error', () => {});
        const isGrpc = headers[':method'] === 'POST' && headers['content-type']?.startsWith('application/grpc');
        if (isGrpc) answer(call, headers);
        else if (!isOver(call)) call.respond({ ':status': 415 }, { endStream: true });
      });
  const { servers, port } = await bind(host, wantedPort, create, log).catch(() => {
    throw new TurnreelError(
      'conflict',
      `Cannot listen for gRPC on port ${wantedPort}; another program may be using it. Choose another --grpc-port, or off.`,
    );
  });
  return {
    port,
    async close() {
      const closed = Promise.all([...sessions].map((session) => new Promise((done) => session.on('close', done))));
      for (const session of sessions) closeAfterCalls(session);
      const stopped = Promise.all(servers.map((server) => once(server.close(), 'close')));
      await Promise.race([Promise.all([closed, stopped]), sleep(DRAIN_MS, undefined, { ref: false })]);
      for (const socket of sockets) socket.destroy();
    },
  };
}
