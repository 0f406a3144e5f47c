import { setImmediate as nextTurn } from 'node:timers/promises';
import { impatient } from '../../db/archive/impatient.ts';
import { type Context, inTransaction } from '../../db/context.ts';
import { findSuspects, type Suspect, withAttempt } from '../../db/events/attempts.ts';
import { type Inbox, keyOf, MAX_WAITING_BYTES, type Waiting } from '../../db/events/inbox.ts';
import { Outage } from '../../db/sql/backend.ts';
import type { ReportError } from '../../db/store.ts';
import { groupBy, sumOf } from '../../lib/collections.ts';
import type { Digest } from '../../lib/session/digest.ts';
import type { SessionFile } from '../../lib/session/router.ts';
import { isoTime, MINUTE, SECOND } from '../../lib/units.ts';
import { Round } from './batch.ts';

/** One transaction files about this much, so that an acknowledgement never waits long behind it. */
const ROUND_BYTES = 1_000_000;
const ROUND_ADDRESSES = 250;
export const LONGEST_REST_MS = MINUTE / 2;
/** A session with this much waiting gets no rest, or it would fill the inbox for all. */
const URGENT_BYTES = MAX_WAITING_BYTES / 4;
const FIRST_RETRY_MS = 2 * SECOND;

/** Filing redoes the whole session, so a long one rests in between, for several times what that takes. */
function restAfter({ eventCount, unpackedLength, packed }: Digest): number {
  return eventCount * 2 + unpackedLength / 20_000 + packed.length / 4000;
}

const filingOf = ({ kind, address }: Waiting) => `filing the events of ${kind} ${address}`;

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

/** Why an address may wait: filing it ended a process, or lately failed, or its session is long and was just filed. */
export type Excuse = 'crashed' | 'failed' | 'resting';

export interface FilingPass {
  sparing: Excuse[];
  /** Whether to wait for what other servers are filing. */
  awaitOthers: boolean;
}

/** Moves events from the inbox into their sessions. */
export class Filer {
  private readonly restingUntil = new Map<string, number>();
  private readonly retryDelays = new Map<string, number>();
  private suspects = new Map<number, Suspect>();
  /** The last chunk that was there before this writer. */
  private inheritedSeq: number | undefined;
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
    const lastSeq = await this.inbox.lastSeq();
    this.inheritedSeq ??= lastSeq;
    if (lastSeq === 0) return this.inbox.discount(Number.POSITIVE_INFINITY);
    const [known, taken]: [Map<number, Suspect>, Waiting[][]] = [this.suspects, []];
    this.suspects = await findSuspects(this.context);
    for (let seq = 0; seq < lastSeq && !this.stopped; ) {
      const { waiting, more } = await this.inbox.scan(seq);
      seq = (more && waiting.at(-1)?.seq) || lastSeq;
      const due = waiting.filter((own) => {
        const excuse = this.excuseOf(own, now);
        if (excuse === 'crashed' && !known.has(own.seq)) this.reportCrashes(own);
        // What is stuck must not use up the room of other senders.
        if (excuse === 'crashed' || excuse === 'failed') this.inbox.discount(own.bytes);
        return !excuse || !sparing.includes(excuse);
      });
      // A suspect goes last and alone, so that the others get through and another crash points at it.
      const alone = due.filter(({ seq }) => this.suspects.has(seq)).map((own) => [own]);
      for (const round of [...roundsOf(due.filter(({ seq }) => !this.suspects.has(seq))), ...alone])
        taken.push(await this.fileRound(round, 'skip'));
    }
    if (awaitOthers) for (const round of roundsOf(taken.flat())) await this.fileRound(round, 'wait');
  }

  stop(): void {
    this.stopped = true;
  }

  private excuseOf(waiting: Waiting, now: number): Excuse | undefined {
    const key = keyOf(waiting);
    if ((this.suspects.get(waiting.seq)?.waitsUntil ?? 0) > now) return 'crashed';
    if (!this.restingUntil.has(key)) return undefined;
    if (this.retryDelays.has(key)) return 'failed';
    return waiting.bytes < URGENT_BYTES ? 'resting' : undefined;
  }

  /** Returns the addresses that another server has. One that cannot be filed stays in the inbox and holds up no other. */
  private async fileRound(due: Waiting[], taken: 'wait' | 'skip'): Promise<Waiting[]> {
    if (this.stopped) return [];
    await nextTurn();
    try {
      const { rests, skipped } = await this.claimAndFile(due, taken);
      this.inbox.discount(sumOf(due, ({ bytes }) => bytes));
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

  private claimAndFile(due: Waiting[], taken: 'wait' | 'skip') {
    const { shared } = this.context.backend;
    const mayHaveCrashed = due.some(({ seq }) => seq <= (this.inheritedSeq ?? 0) || this.suspects.has(seq));
    return withAttempt(this.context, async (note) => {
      // SQLite has one transaction at a time, so its note comes first.
      if (mayHaveCrashed && !shared) await note(due);
      return inTransaction(this.context, async (context) => {
        const { db } = context;
        if (due.some((waiting) => this.retryDelays.has(keyOf(waiting)))) await db.dialect.allowLongPauses?.(db);
        const claimed = new Set(await db.dialect.claim(db, due.map(keyOf), taken));
        const [own, skipped] = [due.filter((w) => claimed.has(keyOf(w))), due.filter((w) => !claimed.has(keyOf(w)))];
        // Only under the claim, or servers that try at the same moment would count as crashes.
        if (mayHaveCrashed && shared) await note(own);
        return { rests: await this.fileIn(context, own), skipped };
      });
    });
  }

  /** Returns until when each address rests. */
  private async fileIn(context: Context, own: Waiting[]) {
    const { db } = context;
    const project = own[0]?.project ?? '';
    const chunks = own.length > 0 ? await this.inbox.chunksOf(db, project, own) : [];
    if (chunks.length === 0) return [];

    const round = new Round(context, project);
    const concerned = await round.add(chunks);
    const restOf = new Map<SessionFile, number>();
    const change = await round.digest((file, digest) => restOf.set(file, restAfter(digest)));
    await this.inbox.remove(db, chunks);
    await change.save();
    // Counted from the arrival, so that a session whose verdict is due is never resting.
    const arrivedAt = new Map(chunks.map((chunk) => [keyOf(chunk), chunk.receivedAt]));
    return [...concerned].map(([key, files]) => {
      const rest = Math.min(
        LONGEST_REST_MS,
        sumOf(files, (file) => restOf.get(file) ?? 0),
      );
      return [key, (arrivedAt.get(key) ?? 0) + rest] as const;
    });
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
    this.report(filingOf(waiting), error);
  }

  private reportCrashes(waiting: Waiting): void {
    const { crashes, waitsUntil = 0 } = this.suspects.get(waiting.seq) ?? {};
    const cause = `This has stopped the server ${crashes} times, most likely for lack of memory, and now waits until ${isoTime(waitsUntil)}.`;
    const cure = 'Give the server more memory and POST /api/maintenance, or delete the session.';
    this.report(filingOf(waiting), new Error(`${cause} ${cure}`));
  }
}
