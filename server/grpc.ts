import { promisify } from 'node:util';
import { Server, ServerCredentials, type ServerReadableStream, type sendUnaryData, setLogger } from '@grpc/grpc-js';
import type { Batch } from '../ingest/batch.ts';
import { readProtobufLogs } from '../ingest/otlp/protobuf-logs.ts';
import { readProtobufTraces } from '../ingest/otlp/protobuf-traces.ts';
import {
  encodeExportResponse,
  METRICS_WARNING,
  type PartialSuccess,
  partialSuccessOf,
  RPC_CODES,
} from '../ingest/otlp/replies.ts';
import { ERROR_STATUS, invalid, TurnreelError } from '../lib/errors.ts';
import { type Credentials, type Gate, requireRight } from './auth/gate.ts';
import { secretsIn } from './auth/secrets.ts';
import { MAX_BODY_BYTES, whileHolding } from './http/body.ts';
import { shownError } from './http/errors.ts';
import { ReadQueue } from './http/read-queue.ts';
import { bracketed, DRAIN_MS, meansLocalhost } from './listen.ts';
import { requestObserver } from './observers.ts';
import type { Services } from './services.ts';

export interface GrpcListening {
  port: number;
  close(): Promise<void>;
}

type Call = ServerReadableStream<Buffer, Uint8Array>;
type Handle = (project: string, body: Buffer) => Promise<PartialSuccess | undefined>;

function credentialsOf(call: Call): Credentials {
  const header = (name: string) => call.metadata.get(name)[0]?.toString();
  const address = call.getPeer().replace(/:\d+$/, '');
  return { secrets: secretsIn(header('authorization'), header('x-api-key')), address };
}

async function messageOfCall(call: Call): Promise<Buffer> {
  const messages: Buffer[] = await call
    .take(2)
    .toArray()
    .catch(() => []);
  const [message] = messages;
  if (!message || messages.length > 1)
    throw invalid('The call broke off, was over 64 MiB, or did not hold exactly one message.');
  return message;
}

/** OTLP over gRPC. Messages pass as bytes to the decoders that HTTP uses. */
export async function listenGrpc(
  host: string,
  wantedPort: number,
  services: Services,
  gate: Gate,
): Promise<GrpcListening> {
  const { pipeline, log, refusals, received } = services;
  const observe = requestObserver(services);
  const reads = new ReadQueue();
  setLogger({ error: () => {} });
  const server = new Server({
    'grpc.max_receive_message_length': MAX_BODY_BYTES,
    'grpc.max_concurrent_streams': 16,
    'grpc.enable_channelz': 0,
  });

  const serve = (service: string, handle: Handle) => {
    const path = `/opentelemetry.proto.collector.${service}/Export`;
    const answer = async (call: Call, reply: sendUnaryData<Uint8Array>) => {
      const startedAt = performance.now();
      const seen = { status: 200, bytes: 0, rejected: 0 };
      const credentials = credentialsOf(call);
      let project: string | undefined;
      try {
        const caller = await gate.identify(credentials);
        project = caller.project;
        requireRight(caller, 'send');
        const body = await reads.run(() => messageOfCall(call));
        const partial = await whileHolding(body.length, () => handle(caller.project, body));
        seen.bytes = body.length;
        seen.rejected = partial?.rejected ?? 0;
        if (partial?.rejected) refusals.add(project, `gRPC ${service}`, 200, partial.message);
        reply(null, encodeExportResponse(partial));
      } catch (error) {
        const { code, message } = shownError(error);
        project ??= gate.projectNamedBy(credentials.secrets);
        seen.status = ERROR_STATUS[code];
        refusals.add(project, `gRPC ${service}`, seen.status, message);
        if (!(error instanceof TurnreelError)) log.error({ err: error }, `Failed on ${path}`);
        reply({ code: RPC_CODES[code], details: message });
      }
      observe({ ...seen, method: 'gRPC', route: service, ms: performance.now() - startedAt, project, sending: true });
    };
    // On the wire a unary call is a stream of one message. Taken as a stream, it is not read until its key has passed.
    server.register(
      path,
      answer,
      (bytes: Uint8Array) => Buffer.from(bytes),
      (bytes) => bytes,
      'clientStream',
    );
  };
  const storing = (read: (body: Buffer) => Batch) => async (project: string, body: Buffer) => {
    const { arrivals, rejected } = read(body);
    const full = await pipeline.accept(project, arrivals);
    received.add(project, body.length);
    return partialSuccessOf(rejected.concat(full));
  };
  serve('trace.v1.TraceService', storing(readProtobufTraces));
  serve('logs.v1.LogsService', storing(readProtobufLogs));
  serve('metrics.v1.MetricsService', async () => METRICS_WARNING);

  const bind = (address: string) =>
    promisify(server.bindAsync.bind(server))(address, ServerCredentials.createInsecure());
  const port = await bind(`${meansLocalhost(host) ? '127.0.0.1' : bracketed(host)}:${wantedPort}`).catch(() => {
    throw new TurnreelError(
      'conflict',
      `Cannot listen for gRPC on port ${wantedPort}; another program may be using it. Choose another --grpc-port, or off.`,
    );
  });
  // A machine without IPv6 does not need it.
  if (meansLocalhost(host)) await bind(`[::1]:${port}`).catch(() => {});
  return {
    port,
    async close() {
      const impatience = setTimeout(() => server.forceShutdown(), DRAIN_MS);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(impatience);
    },
  };
}
