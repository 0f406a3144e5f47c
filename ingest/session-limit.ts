import type { SessionReader } from '../db/sessions/index.ts';
import { statedSessionId } from '../lib/dialects/index.ts';
import { formatCount } from '../lib/figures.ts';
import { MAX_SESSION_EVENTS, type TraceEvent } from '../lib/model/events.ts';
import { MAX_PACK_LENGTH } from '../lib/pack/pack.ts';
import type { Arrival, Batch } from './batch.ts';

const FRESH_MS = 1000;
/** A slow query may be ahead of this one, and senders should not wait for it. */
const PATIENCE_MS = 100;
// It names no id, which may be personal, because senders log it.
const FULL = `Its session is full: one holds ${formatCount(MAX_SESSION_EVENTS)} events or ${MAX_PACK_LENGTH / 1e6} MB at most. Go on under a new session id.`;

interface Full {
  sessions: Set<string>;
  traces: Set<string>;
}

/** The events that one request has brought so far, by session. */
export type EventCounts = Map<string, number>;

const NONE: Full = { sessions: new Set(), traces: new Set() };

export function ownSessionId(event: TraceEvent): string | undefined {
  if (event.type === 'skeleton') return event.step.sessionId;
  return 'attributes' in event ? statedSessionId(event) : undefined;
}

/** The session that each trace names first, which its other events will join. */
function sessionsOfTraces(arrivals: readonly Arrival[]): Map<string, string | undefined> {
  const named = new Map<string, string | undefined>();
  for (const { address, event } of arrivals) {
    if (address.kind === 'trace') named.set(address.id, named.get(address.id) ?? ownSessionId(event));
  }
  return named;
}

/** Turns away events for sessions that have reached the limit. Feedback is always let through. */
export class SessionLimit {
  private readonly known = new Map<string, { askedAt: number; full: Promise<Full> }>();

  constructor(
    private readonly store: Pick<SessionReader, 'fullSessions'>,
    private readonly now: () => number,
  ) {}

  async admit(project: string, arrivals: Arrival[], eventCounts?: EventCounts): Promise<Batch> {
    const full = await this.fullSessions(project);
    if (full.sessions.size === 0 && arrivals.length <= MAX_SESSION_EVENTS && !eventCounts)
      return { arrivals, rejected: [] };
    const counts = eventCounts ?? new Map<string, number>();
    const named = sessionsOfTraces(arrivals);
    const fits = ({ address, event }: Arrival) => {
      if (event.type === 'feedback') return true;
      const stated = address.kind === 'session' ? address.id : (ownSessionId(event) ?? named.get(address.id));
      const session = stated ?? address.id;
      const count = (counts.get(session) ?? 0) + 1;
      counts.set(session, count);
      return count <= MAX_SESSION_EVENTS && !(stated === undefined ? full.traces : full.sessions).has(session);
    };
    const batch: Batch = { arrivals: [], rejected: [] };
    for (const [i, arrival] of arrivals.entries()) {
      if (fits(arrival)) batch.arrivals.push(arrival);
      else batch.rejected.push({ line: arrival.line ?? i + 1, message: FULL });
    }
    return batch;
  }

  private fullSessions(project: string): Promise<Full> {
    const last = this.known.get(project);
    const askedAt = this.now();
    if (last && Math.abs(askedAt - last.askedAt) < FRESH_MS) return last.full;
    const full = new Promise<Full>((resolve) => {
      const timer = setTimeout(() => resolve(last?.full ?? NONE), PATIENCE_MS);
      void this.ask(project).then((answer) => {
        clearTimeout(timer);
        resolve(answer);
        const latest = this.known.get(project);
        if (latest) latest.full = Promise.resolve(answer);
      });
    });
    this.known.set(project, { askedAt, full });
    return full;
  }

  private async ask(project: string): Promise<Full> {
    try {
      const { sessionIds, traceIds } = await this.store.fullSessions(project);
      return { sessions: new Set(sessionIds), traces: new Set(traceIds) };
    } catch {
      // If the check fails, the events are let through: storing too much is better than losing them. An outage shows
      // at the write.
      return NONE;
    }
  }
}
