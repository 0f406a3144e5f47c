import type { Chunk, StoreWrites } from '../db/store.ts';
import { groupBy } from '../lib/collections.ts';
import { pack } from '../lib/pack/pack.ts';
import type { Arrival } from './batch.ts';
import { Redactor } from './redact.ts';
import type { RedactionKind } from './redaction-rules.ts';

/** The one way in: every route's events are redacted, packed and appended here. */
export class Pipeline {
  constructor(
    private readonly store: Pick<StoreWrites, 'append'>,
    private readonly privacy: { redact: readonly RedactionKind[]; content: 'keep' | 'none' },
  ) {}

  /** Resolves once the events are on disk. */
  accept(project: string, arrivals: readonly Arrival[], { imported = false } = {}): Promise<void> {
    const redactor = new Redactor(this.privacy.redact);
    const chunks: Chunk[] = [];
    for (const group of groupBy(arrivals, ({ address }) => `${address.kind} ${address.id}`).values()) {
      const [{ address }] = group as [Arrival];
      chunks.push({ address, imported, packed: pack(group.map((arrival) => redactor.event(arrival))) });
    }
    return chunks.length > 0 ? this.store.append(project, chunks) : Promise.resolve();
  }
}
