import { HTTPException } from 'hono/http-exception';
import type { Logger } from 'pino';
import { encodeNumberAndMessage, RPC_CODES } from '../../ingest/otlp/replies.ts';
import { ERROR_STATUS, invalid, TurnreelError } from '../../lib/errors.ts';
import { RateLimited } from '../auth/failures.ts';
import { isSending } from '../refusals.ts';
import type { RequestContext } from './app-types.ts';

const RETRY_AFTER_SECONDS = '5';

export function protobufResponse(bytes: Uint8Array, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(new Uint8Array(bytes), {
    status,
    headers: { ...headers, 'content-type': 'application/x-protobuf' },
  });
}

function headersOf(error: TurnreelError): Record<string, string> {
  if (error instanceof RateLimited) return { 'retry-after': String(error.retryAfterSeconds) };
  if (error.code === 'unavailable') return { 'retry-after': RETRY_AFTER_SECONDS };
  return error.code === 'unauthorized' ? { 'www-authenticate': 'Bearer realm="Turnreel"' } : {};
}

export function errorResponse(error: Error, c: RequestContext, log: Logger): Response {
  if (error instanceof HTTPException && error.status < 500) {
    return errorResponse(invalid(`${error.message}. Send a JSON body with Content-Type: application/json.`), c, log);
  }
  if (!(error instanceof TurnreelError)) {
    if (!c.env.outgoing.closed) log.error({ err: error }, `Failed on ${c.req.method} ${c.req.path}`);
    const message = "Turnreel failed on this request. The server's log has the cause.";
    // Exporters drop a batch on 500, and retry it on 503.
    if (isSending(c.req.method, c.req.path)) return errorResponse(new TurnreelError('unavailable', message), c, log);
    return c.json({ error: { code: 'internal', message } }, 500);
  }
  const { code, message } = error;
  const status = ERROR_STATUS[code];
  const headers = headersOf(error);
  if (c.var.otlpEncoding === 'protobuf')
    return protobufResponse(encodeNumberAndMessage(RPC_CODES[code], message), status, headers);
  return c.json(
    c.var.otlpEncoding ? { code: RPC_CODES[code], message } : { error: { code, message } },
    status,
    headers,
  );
}
