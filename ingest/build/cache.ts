import { LRUCache } from 'lru-cache';
import { historyOf } from '../../db/events/histories.ts';
import type { InboxRow } from '../../db/events/inbox.ts';
import type { Db } from '../../db/sql/db.ts';
import type { SessionRow } from '../../db/sql/tables.ts';
import { PackReader } from '../../lib/pack/pack.ts';
import type { StoredEvent } from '../../lib/pack/stored-event.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import type { FaultLog } from './fault-log.ts';
import type { LiveSession } from './live-session.ts';

const SESSION_BYTES = 120e6;
const STREAM_BYTES = 32e6;
/** An entry larger than a cache still fits, with some room for others: it is the dearest one to make again. */
const LARGEST_SHARE = 0.8;
const SESSION_KEPT_MS = 10 * MINUTE;
/** A session that was built this lately is likely to be built again soon. */
const ACTIVE_MS = 10 * SECOND;

const nameOf = ({ key, version, project, id }: SessionRow) => `${key} ${version} ${project} ${id}`;

/**
 * What the builder keeps in memory between batches. A session is taken out while it is used, and put back once its
 * changes are saved, so a failure leaves none that disagrees with the store. A miss only costs time.
 */
export class BuilderCache {
  private readonly sessions = new LRUCache<string, LiveSession>({ maxSize: SESSION_BYTES, ttl: SESSION_KEPT_MS });
  private readonly streams = new LRUCache<string, { reader: PackReader; length: number }>({
    maxSize: STREAM_BYTES,
    ttl: 2 * MINUTE,
  });

  constructor(readonly faults: FaultLog) {}

  take(row: SessionRow): LiveSession | undefined {
    const session = this.sessions.get(nameOf(row));
    this.sessions.delete(nameOf(row));
    return session;
  }

  keep(row: SessionRow, session: LiveSession): void {
    const size = Math.min(session.events.footprint, SESSION_BYTES * LARGEST_SHARE);
    if (!this.wouldEvictItsLike(size)) this.sessions.set(nameOf(row), session, { size });
  }

  /**
   * A full cache takes no new session in place of a recent one. Running sessions are built in turn, so plain LRU would
   * always evict the next one needed.
   */
  private wouldEvictItsLike(size: number): boolean {
    if (this.sessions.calculatedSize + size <= SESSION_BYTES) return false;
    const [oldest] = this.sessions.rkeys();
    const entry = oldest === undefined ? undefined : this.sessions.info(oldest);
    return (entry?.ttl ?? 0) > SESSION_KEPT_MS - ACTIVE_MS && (entry?.size ?? 0) > size / 4;
  }

  /** The events of a chunk. One that copies from earlier chunks must be read after those that are in its `batch`. */
  async eventsOf(db: Db, chunk: InboxRow, batch: readonly InboxRow[]): Promise<StoredEvent[]> {
    const name = (seq: number | null) => `${chunk.stream} ${seq}`;
    const known = this.streams.get(name(chunk.follows));
    if (known) this.streams.delete(name(chunk.follows));
    const stream = known ?? { reader: new PackReader(), length: 0 };
    const read = (packed: string) => {
      stream.length += packed.length;
      return stream.reader.read(packed);
    };
    if (!known && chunk.stream !== null) {
      const unbuilt = batch.filter((other) => other.stream === chunk.stream && other.seq < chunk.seq);
      const { follows } = unbuilt[0] ?? chunk;
      const built = follows === null ? [] : await historyOf(db, chunk.stream, follows);
      for (const packed of [...built, ...unbuilt.map((other) => other.packed)]) read(packed);
    }
    const events = read(chunk.packed);
    if (chunk.open)
      this.streams.set(name(chunk.seq), stream, { size: Math.min(stream.length + 1000, STREAM_BYTES * LARGEST_SHARE) });
    return events;
  }

  /** Lets go of what has not been used for a while. */
  sweep(): void {
    this.sessions.purgeStale();
    this.streams.purgeStale();
  }

  clear(): void {
    this.sessions.clear();
    this.streams.clear();
  }
}
