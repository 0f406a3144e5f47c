import { cleanSessionId, statedSessionId } from '../../lib/dialects/index.ts';
import { invalid } from '../../lib/errors.ts';
import { asText } from '../../lib/json/values.ts';
import type { LogEvent } from '../../lib/model/events.ts';
import { type Arrival, contentId } from '../batch.ts';
import { normalizeId } from './ids.ts';
import { checkSessionId } from './spans.ts';

/** A decoded log record, whose ids are still as they were sent. */
export type SentLog = Omit<LogEvent, 'type' | 'id'>;

/** Checks the log records of one request, and gives each an id from its content. */
export function logReader(): (log: SentLog) => Arrival {
  const occurrences = new Map<string, number>();
  return (sent) => {
    const traceId = normalizeId(sent.traceId ?? '', 16);
    const log: SentLog = {
      ...sent,
      traceId,
      spanId: traceId && normalizeId(sent.spanId ?? '', 8),
      name: sent.name || (asText(sent.attributes['event.name']) ?? ''),
      time: sent.time === '0' ? (sent.observedTime ?? '0') : sent.time,
    };
    checkSessionId(log);
    const sessionId = statedSessionId(log);
    const addressId = traceId ?? (sessionId && cleanSessionId(sessionId));
    if (!addressId)
      throw invalid('it has neither a trace id nor a session id. Emit it inside a span, or set session.id on it.');
    // A conversation may hold the same message twice, and its records are stamped in the same millisecond.
    const id = contentId('log', log);
    const earlier = occurrences.get(id) ?? 0;
    occurrences.set(id, earlier + 1);
    return {
      address: { kind: traceId ? 'trace' : 'session', id: addressId },
      event: { type: 'log', id: earlier ? `${id}-${earlier}` : id, ...log },
    };
  };
}
