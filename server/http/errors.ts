import { HTTPException } from 'hono/http-exception';
import type { Logger } from 'pino';
import { encodeNumberAndMessage, RPC_CODES } from '../../ingest/otlp/replies.ts';
import { ERROR_STATUS, invalid, RateLimited, TurnreelError } from '../../lib/errors.ts';
import type { RequestContext } from './app-types.ts';
import { isSending, routeOf } from './routing.ts';

const RETRY_AFTER_SECONDS = '5';

export function protobufResponse(bytes: Uint8Array, status = 200, headers: Record<string, string> = {}): Response {
  // As a text, the usual empty reply leaves in one write with its headers.
  return new Response(bytes.length > 0 ? new Uint8Array(bytes) : '', {
    status,
    headers: { ...headers, 'content-type': 'application/x-protobuf' },
  });
}

/** What a sender may be told. An unexpected error can quote anything, and exporters drop a batch on 500 but retry on 503. */
export function shownError(error: unknown): TurnreelError {
  if (error instanceof TurnreelError) return error;
  return new TurnreelError('unavailable', "Turnreel failed on this request. The server's log has the cause.");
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
  const shown = shownError(error);
  const { code, message } = shown;
  if (shown !== error) {
    if (!c.env.outgoing.closed) log.error({ err: error }, `Failed on ${c.req.method} ${routeOf(c)?.path ?? 'a page'}`);
    if (!isSending(c.req.method, c.req.path)) return c.json({ error: { code: 'internal', message } }, 500);
  }
  const status = ERROR_STATUS[code];
  const headers = headersOf(shown);
  if (c.var.otlpEncoding === 'protobuf')
    return protobufResponse(encodeNumberAndMessage(RPC_CODES[code], message), status, headers);
  return c.json(
    c.var.otlpEncoding ? { code: RPC_CODES[code], message } : { error: { code, message } },
    status,
    headers,
  );
}
