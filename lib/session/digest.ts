import { distinct } from '../collections.ts';
import { inCanonicalOrder, type StoredEvent, storedEvent } from '../events/stored.ts';
import { PackWriter } from '../pack/pack.ts';
import { evidenceOf } from '../sampling/verdict.ts';
import { type AssemblyOptions, SessionAssembler } from './assemble.ts';
import { type Facet, facetsOf } from './facets.ts';
import type { Session } from './model.ts';
import { type SessionFigures, summarize } from './summarize.ts';

/** All that a store writes for one session. */
export interface Digest {
  session: Session;
  figures: SessionFigures;
  /** The reasons to keep it that lie in its own events, as bits. */
  evidence: number;
  facets: Facet[];
  /** The traces whose events it holds, so that a late span can find it. */
  traceIds: string[];
  packed: string;
  eventCount: number;
  /** Zero where a pack was given, and nothing was packed anew. */
  unpackedLength: number;
  sampledOut: boolean;
}

/** Ties feedback on "turn 3" to that turn's id, which a late span cannot change. */
function bindToTurn(stored: StoredEvent, { turns }: Session): StoredEvent {
  const event = stored.type === 'feedback' ? stored.read() : undefined;
  if (event?.type !== 'feedback' || event.turn === undefined || event.turnId !== undefined) return stored;
  const turn = turns[event.turn - 1];
  return turn ? storedEvent({ ...event, turnId: turn.stepIds[0] }) : stored;
}

/** Assembles and packs in one pass, so that each event is expanded once. `packed` is a pack of just these events. */
export function digest(unordered: Iterable<StoredEvent>, options: AssemblyOptions, packed?: string): Digest {
  const events = inCanonicalOrder(unordered);
  const assembler = new SessionAssembler();
  const writer = new PackWriter();
  for (const stored of events) {
    const event = stored.read();
    assembler.add(event);
    if (packed === undefined) writer.add(event);
  }
  const session = assembler.finish(options);
  const bound = events.map((event) => bindToTurn(event, session));
  if (bound.some((event, i) => event !== events[i])) return digest(bound, options);

  const figures = summarize(session);
  return {
    session,
    figures,
    evidence: evidenceOf(session, figures),
    facets: facetsOf(session, figures),
    traceIds: distinct(events.map((event) => event.traceId)),
    packed: packed ?? writer.finish(),
    eventCount: events.length,
    unpackedLength: writer.unpackedLength,
    sampledOut: events.some((event) => event.type === 'skeleton'),
  };
}
