import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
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
import { ERROR_STATUS, TurnreelError } from '../lib/errors.ts';
import { type Authenticator, type Credentials, requireRight } from './auth/authenticator.ts';
import { secretsIn } from './auth/secrets.ts';
import { BodyMemory } from './http/body-memory.ts';
import { shownError } from './http/errors.ts';
import { type GrpcListening, listenForCalls, readMessage, refuse, respond } from './http/grpc-calls.ts';
import { requestObserver } from './observers.ts';
import type { Services } from './services.ts';

type Handle = (project: string, body: Buffer) => Promise<PartialSuccess | undefined>;

const EXPORT_PATH = /^\/opentelemetry\.proto\.collector\.([\w.]+)\/Export$/;
const UNIMPLEMENTED = 12;

function credentialsOf(call: ServerHttp2Stream, headers: IncomingHttpHeaders): Credentials {
  const address = call.session?.socket.remoteAddress ?? '';
  return { secrets: secretsIn(headers.authorization, headers['x-api-key']?.toString()), address };
}

/** OTLP over gRPC. Messages pass as bytes to the decoders that HTTP uses. */
export function listenGrpc(
  host: string,
  wantedPort: number,
  services: Services,
  authenticator: Authenticator,
): Promise<GrpcListening> {
  const { pipeline, log, refusals, received } = services;
  const observe = requestObserver(services);
  const storing = (read: (body: Buffer) => Batch) => async (project: string, body: Buffer) => {
    const { arrivals, rejected } = read(body);
    const full = await pipeline.accept(project, arrivals);
    received.add(project, body.length);
    return partialSuccessOf(rejected.concat(full));
  };
  const handlers = new Map<string, Handle>([
    ['trace.v1.TraceService', storing(readProtobufTraces)],
    ['logs.v1.LogsService', storing(readProtobufLogs)],
    ['metrics.v1.MetricsService', async () => METRICS_WARNING],
  ]);

  async function answer(call: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    const service = EXPORT_PATH.exec(headers[':path'] ?? '')?.[1] ?? '';
    const handle = handlers.get(service);
    if (!handle) return refuse(call, UNIMPLEMENTED, "This port serves only OTLP's Export calls.");
    const startedAt = performance.now();
    const seen = { status: 200, bytes: 0, rejected: 0 };
    const credentials = credentialsOf(call, headers);
    const memory = new BodyMemory();
    let project: string | undefined;
    try {
      const caller = await authenticator.identify(credentials);
      project = caller.project;
      requireRight(caller, 'send');
      const body = await readMessage(call, headers, memory);
      const partial = await handle(project, body);
      seen.bytes = body.length;
      seen.rejected = partial?.rejected ?? 0;
      if (partial?.rejected) refusals.add(project, `gRPC ${service}`, 200, partial.message);
      respond(call, encodeExportResponse(partial));
    } catch (error) {
      const { code, message } = shownError(error);
      project ??= authenticator.projectNamedBy(credentials.secrets);
      seen.status = ERROR_STATUS[code];
      refusals.add(project, `gRPC ${service}`, seen.status, message);
      if (!(error instanceof TurnreelError || call.destroyed)) log.error({ err: error }, `Failed on gRPC ${service}`);
      refuse(call, RPC_CODES[code], message);
    } finally {
      memory.release();
    }
    observe({ ...seen, method: 'gRPC', route: service, ms: performance.now() - startedAt, project, sending: true });
  }

  return listenForCalls(host, wantedPort, answer, log);
}
