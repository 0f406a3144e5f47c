import { distinct } from '../collections.ts';
import { MAX_SESSION_EVENTS } from '../events/types.ts';
import { MAX_PACK_LENGTH } from '../pack/pack.ts';
import type { SessionEvents } from '../pack/session-events.ts';
import { evidenceOf } from '../sampling/verdict.ts';
import { type Facet, facetsOf } from './facets.ts';
import type { Fault, Session } from './model.ts';
import { type SessionFigures, summarize } from './summarize.ts';

/** What a store keeps of a session beside its events, so that lists and figures need not read them. */
export interface Digest {
  listed: boolean;
  figures: SessionFigures;
  /** The reasons to keep it that lie in its own events, as bits. */
  evidence: number;
  facets: Facet[];
  sampledOut: boolean;
  faults: Fault[];
}

export function digest(session: Session, { byId, packedLength }: Pick<SessionEvents, 'byId' | 'packedLength'>): Digest {
  const events = [...byId.values()];
  const figures = summarize(session);
  const mark = (field: string, value: string): Facet => ({ field, value, number: null });
  // A late span finds its session by these.
  const traces = distinct(events.map((event) => event.traceId)).map((traceId) => mark('trace', traceId));
  const isFull = events.length >= MAX_SESSION_EVENTS || packedLength >= MAX_PACK_LENGTH;
  return {
    listed: session.listed,
    figures,
    evidence: evidenceOf(session, figures),
    facets: [...facetsOf(session, figures), ...traces, ...(isFull ? [mark('full', '')] : [])],
    sampledOut: events.some((event) => event.type === 'skeleton'),
    faults: session.faults,
  };
}
