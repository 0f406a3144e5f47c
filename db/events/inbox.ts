import { and, eq, lte, max, sql } from 'drizzle-orm';
import { sumOf } from '../../lib/collections.ts';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { unpack } from '../../lib/pack/pack.ts';
import type { Address } from '../../lib/session/router.ts';
import type { Context } from '../context.ts';
import { Queue } from '../queue.ts';
import type { Dialect } from '../sql/backend.ts';
import { type Db, select } from '../sql/db.ts';
import { inbox } from '../sql/tables.ts';
import { PACKED_BYTES, waitingBytes } from '../sql/usage.ts';
import type { Chunk } from '../store.ts';

/** Past this much unfiled text, senders are asked to wait. */
export const MAX_WAITING_BYTES = 512 * 1024 * 1024;
const SCAN_SIZE = 20_000;

export type InboxRow = typeof inbox.$inferSelect;
/** An address with unfiled chunks: the first one's `seq`, and the size of them all. */
export type Waiting = Pick<InboxRow, 'seq' | 'project' | 'kind' | 'address'> & { bytes: number };

export const addressKey = (project: string, { kind, id }: Address) => `${project}\n${kind}\n${id}`;
export const keyOf = ({ project, kind, address }: Omit<Waiting, 'bytes'>) => addressKey(project, { kind, id: address });

const FIRST_SEQ = sql<number>`min(${inbox.seq})`;
const waitingAfter = () =>
  select({ seq: FIRST_SEQ, project: inbox.project, kind: inbox.kind, address: inbox.address, bytes: PACKED_BYTES })
    .from(inbox)
    .groupBy(inbox.project, inbox.kind, inbox.address)
    .having(sql`${FIRST_SEQ} > ${sql.placeholder('seq')}`)
    .orderBy(FIRST_SEQ)
    .limit(SCAN_SIZE);
const lastSeq = () => select({ seq: max(inbox.seq) }).from(inbox);
const chunksAt = ({ among }: Dialect) =>
  select()
    .from(inbox)
    .where(
      and(
        eq(inbox.project, sql.placeholder('project')),
        // Naming both lets SQLite's index, which has the kind first, find the address.
        sql`${inbox.kind} in ('session', 'trace')`,
        among(inbox.address, sql.placeholder('addresses')),
      ),
    );
const removal = ({ among }: Dialect) => sql`delete from ${inbox} where ${among(inbox.seq, sql.placeholder('seqs'))}`;
const chunksUpTo = () =>
  select()
    .from(inbox)
    .where(and(eq(inbox.project, sql.placeholder('project')), lte(inbox.seq, sql.placeholder('seq'))));

function namesAny(packed: string, ids: Set<string>): boolean {
  try {
    return unpack(packed).some(({ sessionId }) => sessionId !== undefined && ids.has(sessionId));
  } catch {
    return false;
  }
}

interface Request {
  project: string;
  chunks: Chunk[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Events between their acknowledgement and their session. */
export class Inbox {
  private queued: Request[] = [];
  private readonly commits = new Queue();
  /** Counted at each scan and estimated in between, since other servers append and file too. */
  private waitingBytes = 0;

  constructor(private readonly context: Context) {}

  /** Requests that arrive together, or during a commit, share the next commit, and so one sync. */
  append(project: string, chunks: Chunk[]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.waitingBytes > MAX_WAITING_BYTES) {
        throw new TurnreelError(
          'unavailable',
          'Events are arriving faster than they can be filed. Send them again shortly.',
        );
      }
      if (this.queued.push({ project, chunks, resolve, reject }) === 1) setImmediate(() => this.commit());
    });
  }

  commit(): Promise<void> {
    return this.commits.run(async () => {
      const requests = this.queued.splice(0);
      if (requests.length === 0) return;
      const receivedAt = this.context.now();
      const rows = requests.flatMap(({ project, chunks }) =>
        chunks.map(({ address: { kind, id: address }, packed, imported = false }) => {
          return { project, kind, address, receivedAt, imported, packed };
        }),
      );
      try {
        await this.context.backend.transaction((db) => db.insert(inbox, rows));
        this.waitingBytes += sumOf(rows, ({ packed }) => packed.length);
        for (const { resolve } of requests) resolve();
      } catch (cause) {
        const message = `The events were not stored: ${messageOf(cause)}. Check the database, then send them again.`;
        const error = cause instanceof TurnreelError ? cause : new TurnreelError('unavailable', message);
        for (const { reject } of requests) reject(error);
      }
    });
  }

  async lastSeq(): Promise<number> {
    return (await this.context.db.first(lastSeq))?.seq ?? 0;
  }

  /** The addresses whose first chunk comes after `seq`, oldest first. `more` says that there are others. */
  async scan(seq: number): Promise<{ waiting: Waiting[]; more: boolean }> {
    const { db } = this.context;
    const waiting = await db.all(waitingAfter, { seq });
    const more = waiting.length === SCAN_SIZE;
    if (seq === 0) this.waitingBytes = more ? await waitingBytes(db) : sumOf(waiting, ({ bytes }) => bytes);
    return { waiting, more };
  }

  /** The chunks of some addresses of one project, in order of arrival. */
  async chunksOf(db: Db, project: string, waiting: Waiting[]): Promise<InboxRow[]> {
    const wanted = new Set(waiting.map(keyOf));
    const chunks = await db.all(chunksAt, { project, addresses: waiting.map(({ address }) => address) });
    return chunks.filter((chunk) => wanted.has(keyOf(chunk))).sort((a, b) => a.seq - b.seq);
  }

  async remove(db: Db, chunks: InboxRow[]): Promise<void> {
    await db.run(removal, { seqs: chunks.map(({ seq }) => seq) });
  }

  /** Removes the chunks up to `seq` that are for these session and trace ids, or for a trace that names one. */
  async discard(db: Db, project: string, ids: Set<string>, seq: number): Promise<void> {
    const left = await db.all(chunksUpTo, { project, seq });
    const doomed = new Set(left.filter(({ address, packed }) => ids.has(address) || namesAny(packed, ids)).map(keyOf));
    await this.remove(
      db,
      left.filter((chunk) => doomed.has(keyOf(chunk))),
    );
  }

  /** For bytes that are filed, or cannot be. */
  discount(bytes: number): void {
    this.waitingBytes = Math.max(0, this.waitingBytes - bytes);
  }
}
