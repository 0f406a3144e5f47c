import type { EventLog } from '../db/events/log.ts';
import type { SessionReader } from '../db/sessions/index.ts';
import type { Arrival, Rejection } from './batch.ts';
import { ChunkWriter, type Privacy } from './chunks.ts';
import { SessionLimit, type Tally } from './session-limit.ts';

export interface AcceptOptions {
  imported?: boolean;
  /** For a request that is stored in several calls. */
  tally?: Tally;
}

/** The one way in: every route's events are redacted, packed and appended here. */
export class Pipeline {
  private readonly log: EventLog;
  private readonly limit: SessionLimit;
  private readonly chunks: ChunkWriter;

  constructor(
    store: { events: EventLog; sessions: Pick<SessionReader, 'fullSessions'> },
    privacy: Privacy,
    now: () => number = Date.now,
  ) {
    this.log = store.events;
    this.limit = new SessionLimit(store.sessions, now);
    this.chunks = new ChunkWriter(privacy);
  }

  /** Resolves once the events are on disk, to those that were left out because their session is full. */
  async accept(
    project: string,
    sent: Arrival[],
    { imported = false, tally }: AcceptOptions = {},
  ): Promise<Rejection[]> {
    const { arrivals, rejected } = await this.limit.admit(project, sent, tally);
    const append = async (inFull: boolean) => {
      const { chunks, stored } = this.chunks.draft(project, arrivals, { imported, inFull });
      const seqs = await this.log.append(project, chunks);
      if (seqs) stored(seqs);
      return seqs !== null;
    };
    if (arrivals.length > 0 && !(await append(false))) await append(true);
    return rejected;
  }
}
