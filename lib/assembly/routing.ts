import { byStart, depthFirst } from '../model/span-tree.ts';
import type { StoredEvent } from '../pack/stored-event.ts';

const isLog = ({ start }: { start?: number }) => Number(start === undefined);

/**
 * The session of each event of one trace: its own session id, else its nearest ancestor's,
 * else that of the earliest span with one, else the trace id.
 */
export function routeTrace(traceId: string, events: readonly StoredEvent[]): (eventId: string) => string {
  const links = events.map(({ id, parentId, sessionId, time }) => ({ id, parentId, sessionId, start: time }));
  const named = links
    .filter((link) => link.sessionId !== undefined)
    .sort((a, b) => isLog(a) - isLog(b) || byStart(a, b));
  const fallback = named[0]?.sessionId ?? traceId;
  if (named.every((link) => link.sessionId === fallback)) return () => fallback;
  const inherited = new Map<string | undefined, string | undefined>();
  for (const { item, parent } of depthFirst(links)) {
    inherited.set(item.id, item.sessionId ?? inherited.get(parent?.item.id));
  }
  return (eventId) => inherited.get(eventId) ?? fallback;
}
