import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy, sumOf } from '../../lib/collections.ts';
import type { Digest } from '../../lib/session/digest.ts';
import type { SessionFile } from '../../lib/session/filing.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { impatient } from '../archive/impatient.ts';
import { Outage } from '../sql/backend.ts';
import { type Context, inTransaction } from '../sql/context.ts';
import type { ReportError } from '../store.ts';
import { type Inbox, keyOf, type Waiting } from './inbox.ts';
import { Round } from './round.ts';

/** One transaction files about this much, so that an acknowledgement never waits long behind it. */
const ROUND_BYTES = 1_000_000;
const ROUND_ADDRESSES = 250;
export const LONGEST_REST_MS = MINUTE / 2;
const FIRST_RETRY_MS = 2 * SECOND;

/** Filing redoes the whole session, so a long one rests in between, for several times what that takes. */
function restAfter({ eventCount, unpackedLength }: Digest): number {
  return eventCount * 2 + unpackedLength / 20_000;
}

/** Splits addresses into rounds, each within one project. */
function* roundsOf(waiting: Waiting[]): Generator<Waiting[]> {
  for (const own of groupBy(waiting, ({ project }) => project).values()) {
    let [round, bytes]: [Waiting[], number] = [[], 0];
    for (const next of own) {
      bytes += next.bytes;
      if (round.push(next) < ROUND_ADDRESSES && bytes < ROUND_BYTES) continue;
      yield round;
      [round, bytes] = [[], 0];
    }
    if (round.length > 0) yield round;
  }
}

export interface FilingPass {
  /** It may spare what lately failed, or that and long sessions that were just filed. */
  sparing: 'none' | 'failed' | 'resting';
  /** Whether to wait for what other servers are filing. */
  awaitOthers: boolean;
}

/** Moves events from the inbox into their sessions. */
export class Filer {
  private readonly restingUntil = new Map<string, number>();
  private readonly retryDelays = new Map<string, number>();
  private stopped = false;

  private readonly context: Context;

  constructor(
    context: Context,
    private readonly inbox: Inbox,
    private readonly report: ReportError,
  ) {
    // New events for a cold session read the archive, and all other filing waits meanwhile.
    this.context = { ...context, archive: context.archive && impatient(context.archive, context.now) };
  }

  /** Files what is in the inbox now. */
  async file({ sparing, awaitOthers }: FilingPass): Promise<void> {
    const now = this.context.now();
    for (const [key, until] of this.restingUntil) if (until <= now) this.restingUntil.delete(key);
    const spared = (key: string) =>
      sparing !== 'none' && this.restingUntil.has(key) && (sparing === 'resting' || this.retryDelays.has(key));
    const lastSeq = await this.inbox.lastSeq();
    const taken: Waiting[][] = [];
    for (let seq = 0; seq < lastSeq && !this.stopped; ) {
      const { waiting, more } = await this.inbox.scan(seq);
      seq = (more && waiting.at(-1)?.seq) || lastSeq;
      for (const round of roundsOf(waiting.filter((own) => !spared(keyOf(own)))))
        taken.push(await this.fileRound(round, 'skip'));
    }
    if (lastSeq === 0) this.inbox.noteFiled(Number.POSITIVE_INFINITY);
    if (awaitOthers) for (const round of roundsOf(taken.flat())) await this.fileRound(round, 'wait');
  }

  stop(): void {
    this.stopped = true;
  }

  /** Returns the addresses that another server has. One that cannot be filed stays in the inbox and holds up no other. */
  private async fileRound(due: Waiting[], taken: 'wait' | 'skip'): Promise<Waiting[]> {
    if (this.stopped) return [];
    await nextTurn();
    try {
      const { rests, skipped } = await inTransaction(this.context, (context) => this.fileIn(context, due, taken));
      this.inbox.noteFiled(sumOf(due, ({ bytes }) => bytes));
      for (const [key, until] of rests) {
        this.retryDelays.delete(key);
        this.restingUntil.set(key, until);
      }
      return skipped;
    } catch (error) {
      if (error instanceof Outage && !(await this.onlyThisFailed())) throw error;
      const half = due.length >> 1;
      if (half > 0)
        return [
          ...(await this.fileRound(due.slice(0, half), taken)),
          ...(await this.fileRound(due.slice(half), taken)),
        ];
      for (const waiting of due) this.noteFailure(waiting, error);
      return [];
    }
  }

  private async fileIn(context: Context, due: Waiting[], taken: 'wait' | 'skip') {
    const { db } = context;
    const project = due[0]?.project ?? '';
    if (due.some((waiting) => this.retryDelays.has(keyOf(waiting)))) await db.dialect.allowLongPauses?.(db);
    const claimed = new Set(await db.dialect.claim(db, due.map(keyOf), taken));
    const [own, skipped] = [due.filter((w) => claimed.has(keyOf(w))), due.filter((w) => !claimed.has(keyOf(w)))];
    const chunks = own.length > 0 ? await this.inbox.chunksOf(db, project, own) : [];
    if (chunks.length === 0) return { rests: [], skipped };

    const round = new Round(context, project);
    const concerned = await round.add(chunks);
    const restOf = new Map<SessionFile, number>();
    const change = await round.digest((file, digest) => restOf.set(file, restAfter(digest)));
    await this.inbox.remove(db, chunks);
    await change.save();
    // Counted from the arrival, so that a session whose verdict is due is never resting.
    const arrivedAt = new Map(chunks.map((chunk) => [keyOf(chunk), chunk.receivedAt]));
    const rests = [...concerned].map(([key, files]) => {
      const rest = Math.min(
        LONGEST_REST_MS,
        sumOf(files, (file) => restOf.get(file) ?? 0),
      );
      return [key, (arrivedAt.get(key) ?? 0) + rest] as const;
    });
    return { rests, skipped };
  }

  /** A shared database that answers again has ended just this transaction, as it does one that takes too long. */
  private async onlyThisFailed(): Promise<boolean> {
    return (
      this.context.backend.shared &&
      this.inbox.lastSeq().then(
        () => true,
        () => false,
      )
    );
  }

  private noteFailure(waiting: Waiting, error: unknown): void {
    const key = keyOf(waiting);
    const delay = this.retryDelays.get(key) ?? FIRST_RETRY_MS;
    this.retryDelays.set(key, Math.min(MINUTE, delay * 2));
    this.restingUntil.set(key, this.context.now() + delay);
    this.report(`filing the events of ${waiting.kind} ${waiting.address}`, error);
  }
}
