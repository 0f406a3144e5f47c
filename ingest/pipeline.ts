import type { Chunk, Store } from '../db/store.ts';
import { groupBy } from '../lib/collections.ts';
import { pack } from '../lib/pack/pack.ts';
import { Redactor } from '../lib/redaction/redactor.ts';
import type { RedactionKind } from '../lib/redaction/rules.ts';
import type { Arrival, Rejection } from './batch.ts';
import { SessionLimit, type Tally } from './session-limit.ts';
import { Withholder } from './withhold.ts';

export interface AcceptOptions {
  imported?: boolean;
  /** For a request that is stored in several calls. */
  tally?: Tally;
}

/** The one way in: every route's events are redacted, packed and appended here. */
export class Pipeline {
  private readonly limit: SessionLimit;

  constructor(
    private readonly store: Pick<Store, 'append' | 'fullSessions'>,
    private readonly privacy: { redact: readonly RedactionKind[]; content: 'keep' | 'none' },
    now: () => number = Date.now,
  ) {
    this.limit = new SessionLimit(store, now);
  }

  /** Resolves once the events are on disk, to those that were left out because their session is full. */
  async accept(
    project: string,
    sent: Arrival[],
    { imported = false, tally }: AcceptOptions = {},
  ): Promise<Rejection[]> {
    const { arrivals, rejected } = await this.limit.admit(project, sent, tally);
    if (arrivals.length > 0) await this.store.append(project, this.chunksOf(arrivals, imported));
    return rejected;
  }

  private chunksOf(arrivals: Arrival[], imported: boolean): Chunk[] {
    const redactor = new Redactor(this.privacy.redact);
    const withholder = this.privacy.content === 'none' ? new Withholder() : undefined;
    const storable = (arrival: Arrival) => {
      const event = redactor.event(arrival.event, arrival.address.id);
      return withholder ? withholder.event(event) : event;
    };
    const chunks: Chunk[] = [];
    for (const group of groupBy(arrivals, ({ address }) => `${address.kind} ${address.id}`).values()) {
      const [{ address }] = group as [Arrival];
      chunks.push({ address, imported, packed: pack(group.map(storable)) });
    }
    return chunks;
  }
}
