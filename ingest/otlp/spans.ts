import { SESSION_KEYS, statedSessionId } from '../../lib/dialects/index.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { type LogEvent, MAX_ID_LENGTH, type Scope, type SpanEvent } from '../../lib/model/events.ts';
import { excerpt } from '../../lib/text.ts';
import { type Arrival, type Batch, checkRoom } from '../batch.ts';
import { normalizeId } from './ids.ts';

export function checkSessionId(event: Parameters<typeof statedSessionId>[0]): void {
  if ((statedSessionId(event)?.length ?? 0) <= MAX_ID_LENGTH) return;
  const key = SESSION_KEYS.find((name) => event.attributes[name] ?? event.resource[name]);
  throw invalid(`its ${key} is longer than ${MAX_ID_LENGTH} characters. Shorten it.`);
}

function requireId(span: SpanEvent, field: 'traceId' | 'spanId', bytes: 8 | 16): string {
  const id = normalizeId(span[field], bytes);
  if (id) return id;
  const found = span[field] === '' ? 'missing' : `"${excerpt(span[field], 40)}"`;
  throw invalid(
    `the ${field} of "${excerpt(span.name, 60)}" is ${found}. It must be ${bytes * 2} hex digits, not all zero.`,
  );
}

/** Checks a decoded span, whose ids are still as they were sent. */
export function spanArrival(span: SpanEvent): Arrival {
  span.traceId = requireId(span, 'traceId', 16);
  span.spanId = requireId(span, 'spanId', 8);
  span.parentSpanId = span.parentSpanId ? normalizeId(span.parentSpanId, 8) : undefined;
  checkSessionId(span);
  return { address: { kind: 'trace', id: span.traceId }, event: span };
}

/** Each event is stored with its resource and scope, which a request sends once for many. */
const MAX_ORIGIN_LENGTH = 256 * 1024 * 1024;
const origins = new WeakMap<Batch, { scope?: Scope; length: number; total: number }>();

function countOrigin(batch: Batch, { resource, scope }: SpanEvent | LogEvent): void {
  let origin = origins.get(batch);
  if (!origin) {
    origin = { length: 0, total: 0 };
    origins.set(batch, origin);
  }
  if (origin.scope !== scope) Object.assign(origin, { scope, length: JSON.stringify([resource, scope]).length });
  origin.total += origin.length;
  if (origin.total <= MAX_ORIGIN_LENGTH) return;
  throw new TurnreelError(
    'too_large',
    'The resource attributes, counted once for each event, come to over 256 MiB. Send smaller batches, or fewer attributes.',
  );
}

/** Adds what `read` gives to the batch, or the reason why it could not. */
export function collect(batch: Batch, noun: string, read: () => Arrival): void {
  checkRoom(batch);
  try {
    const arrival = read();
    if ('resource' in arrival.event) countOrigin(batch, arrival.event);
    batch.arrivals.push(arrival);
  } catch (error) {
    if (!(error instanceof TurnreelError) || error.code === 'too_large') throw error;
    const line = batch.arrivals.length + batch.rejected.length + 1;
    batch.rejected.push({ line, message: `${noun} ${line}: ${error.message}` });
  }
}
