import pLimit from 'p-limit';
import type { Context } from '../../db/context.ts';
import { type Crashes, findCrashes, withAttempt } from '../../db/events/attempts.ts';
import { addressKey, lastSeq, markStuck, readChunks, SCAN_SIZE, scanInbox } from '../../db/events/inbox.ts';
import type { WriteQueue } from '../../db/lifecycle/write-queue.ts';
import { Conflict, Outage } from '../../db/sql/backend.ts';
import type { ReportError } from '../../db/store.ts';
import { sumOf } from '../../lib/collections.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { excerpt } from '../../lib/text.ts';
import { isoTime, MINUTE, SECOND } from '../../lib/units.ts';
import { Batch } from './batch.ts';
import type { BuilderCache } from './cache.ts';
import { batchesOf, fitsOneBatch, type Group, groupsOf } from './schedule.ts';
import type { Shares } from './shares.ts';

const FIRST_RETRY_MS = 2 * SECOND;
const PROBLEMS_SHOWN = 5;
/**
 * With this many sessions waiting, each is built only in every second pass: much of a build's cost is the same for two
 * turns as for one.
 */
const BUSY_SESSIONS = 40;

/** Chooses the chunks that a pass builds. One that cannot be built stays in the inbox, and holds up no other session. */
interface Pass {
  upTo: number;
  /** Only this server's share. */
  ownOnly?: boolean;
  /** Also builds the sessions that failed a moment ago or, with 'crashed', those that have ended a process. */
  retry?: 'failed' | 'crashed';
  /** The groups that could not be built. */
  givenUp: Set<string>;
}

interface PassResult {
  /** How many chunks it built, of those that `waited`. */
  chunks: number;
  waited: number;
  /** Some session has more than one batch could take. */
  more: boolean;
}

interface Failure {
  project: string;
  retryAt: number;
  delayMs: number;
  message: string;
}

const buildingOf = ({ chunks: [{ kind, address }] }: Group) => `building the events of ${kind} ${address}`;

/** Builds the events in the inbox into their sessions. */
export class SessionBuilder {
  private readonly oneAtATime = pLimit(1);
  private readonly failures = new Map<string, Failure>();
  private crashed = new Map<number, Crashes>();
  /** The last chunk that was there before this builder. */
  private inheritedSeq: number | undefined;
  /** The groups that the last pass built to their end. */
  private justBuilt = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly parts: { work: WriteQueue; cache: BuilderCache; shares: Shares; report: ReportError },
  ) {}

  /** Builds some of what waits for this server's share of sessions. */
  async buildSome(): Promise<PassResult> {
    return this.pass({ upTo: await lastSeq(this.context.db), ownOnly: true, givenUp: new Set() });
  }

  /** Builds all that is in the inbox now, whoever's share it is. */
  async catchUp(retry: Pass['retry'] = 'failed'): Promise<void> {
    const pass = { upTo: await lastSeq(this.context.db), retry, givenUp: new Set<string>() };
    while ((await this.pass(pass)).more);
  }

  problems(project: string): string[] {
    const own = [...this.failures.values()].filter((failure) => failure.project === project);
    return own.slice(0, PROBLEMS_SHOWN).map(({ message }) => message);
  }

  private pass(pass: Pass): Promise<PassResult> {
    return this.oneAtATime(async () => {
      const done = { chunks: 0, waited: 0, more: false };
      this.inheritedSeq ??= pass.upTo;
      await this.parts.shares.renew();
      const resting = this.justBuilt;
      this.justBuilt = new Set();
      const seen = new Set<string>();
      // An address that was in an earlier scan may have left chunks there, so its later ones must wait.
      const earlier = new Set<string>();
      for (let after = 0; after < pass.upTo; ) {
        const waiting = await scanInbox(this.context.db, after, pass.upTo);
        after = waiting.length === SCAN_SIZE ? (waiting.at(-1)?.seq ?? pass.upTo) : pass.upTo;
        const groups = groupsOf(waiting.filter((chunk) => !earlier.has(addressKey(chunk))));
        for (const { name } of groups) seen.add(name);
        const ready = await this.dueAmong(groups, pass);
        const isBusy = pass.ownOnly && ready.length >= BUSY_SESSIONS;
        const due = isBusy ? ready.filter(({ name }) => !resting.has(name)) : ready;
        const built = await this.buildAll(due, pass);
        const wanted = due.filter(({ name }) => !pass.givenUp.has(name)).flatMap(({ chunks }) => chunks);
        done.chunks += built;
        done.waited += sumOf(ready, ({ chunks }) => chunks.length);
        for (const group of due) if (fitsOneBatch(group)) this.justBuilt.add(group.name);
        done.more ||= built < wanted.length || (built > 0 && after < pass.upTo);
        if (after < pass.upTo) for (const chunk of waiting) earlier.add(addressKey(chunk));
      }
      for (const name of this.failures.keys()) if (!seen.has(name)) this.failures.delete(name);
      return done;
    });
  }

  private async dueAmong(groups: Group[], { ownOnly, retry, givenUp }: Pass): Promise<Group[]> {
    const now = this.context.now();
    const known = this.crashed;
    this.crashed =
      groups.length > 0
        ? await findCrashes(this.context, [this.parts.shares.server, ...this.parts.shares.servers])
        : known;
    const due: Group[] = [];
    for (const group of groups) {
      if (givenUp.has(group.name) || (ownOnly && !this.parts.shares.isOwn(group.name))) continue;
      const crashes = this.crashed.get(group.chunks[0].seq);
      const isSetAside = crashes !== undefined && crashes.waitsUntil > now && retry !== 'crashed';
      if (isSetAside && !known.has(group.chunks[0].seq)) this.reportCrashes(group, crashes);
      const isResting = !retry && (this.failures.get(group.name)?.retryAt ?? 0) > now;
      if (isSetAside || isResting) await markStuck(this.context.db, group.chunks);
      else due.push(group);
    }
    return due;
  }

  /** Returns how many chunks it built. */
  private async buildAll(groups: Group[], pass: Pass): Promise<number> {
    const hasCrashed = ({ chunks }: Group) => this.crashed.has(chunks[0].seq);
    // A session whose build has crashed goes last and alone, so that the others get through and another crash is
    // surely its own.
    const alone = groups.filter(hasCrashed).flatMap((group) => [...batchesOf([group])]);
    let built = 0;
    for (const batch of [...batchesOf(groups.filter((group) => !hasCrashed(group))), ...alone]) {
      built += await this.buildOrSplit(batch, pass);
      await this.parts.shares.renew();
    }
    return built;
  }

  private async buildOrSplit(groups: Group[], pass: Pass): Promise<number> {
    try {
      await this.parts.work.exclusively(() => this.build(groups));
      for (const { name } of groups) this.failures.delete(name);
      return groups.flatMap(({ chunks }) => chunks).length;
    } catch (error) {
      if (error instanceof Conflict) return 0;
      if (this.parts.work.isClosing || (error instanceof Outage && !(await this.onlyThisFailed()))) throw error;
      const half = groups.length >> 1;
      if (half > 0)
        return (
          (await this.buildOrSplit(groups.slice(0, half), pass)) + (await this.buildOrSplit(groups.slice(half), pass))
        );
      for (const group of groups) this.noteFailure(group, error, pass);
      return 0;
    }
  }

  private async build(groups: Group[]): Promise<void> {
    const build = async () => {
      const waiting = groups.flatMap((group) => group.chunks);
      const chunks = await readChunks(this.context.db, waiting);
      // Some were deleted, or built by another server, and those left may depend on them.
      if (!chunks[0] || chunks.length < waiting.length) throw new Conflict();
      const batch = new Batch(this.context, this.parts.cache, chunks[0].project);
      await batch.add(chunks);
      await batch.commit();
    };
    const firsts = groups.map(({ chunks }) => chunks[0].seq);
    const mayHaveCrashed = firsts.some((seq) => seq <= (this.inheritedSeq ?? 0) || this.crashed.has(seq));
    return mayHaveCrashed ? withAttempt(this.context, this.parts.shares.server, firsts, build) : build();
  }

  /** A shared database that answers again has ended just this transaction, as it does one that takes too long. */
  private async onlyThisFailed(): Promise<boolean> {
    const { backend, db } = this.context;
    return (
      backend.shared &&
      lastSeq(db).then(
        () => true,
        () => false,
      )
    );
  }

  private noteFailure(group: Group, error: unknown, { givenUp }: Pass): void {
    const delayMs = this.failures.get(group.name)?.delayMs ?? FIRST_RETRY_MS;
    const { project, address } = group.chunks[0];
    const cause = error instanceof TurnreelError ? error.message : "The server's log has the cause.";
    const message = `The new events of "${excerpt(address, 60)}" are stored, but do not show yet. ${cause}`;
    this.failures.set(group.name, {
      project,
      retryAt: this.context.now() + delayMs,
      delayMs: Math.min(MINUTE, delayMs * 2),
      message,
    });
    givenUp.add(group.name);
    this.parts.report(buildingOf(group), error);
  }

  private reportCrashes(group: Group, { crashes, waitsUntil }: Crashes): void {
    const cause = `This has stopped the server ${crashes} times, most likely for lack of memory, and now waits until ${isoTime(waitsUntil)}.`;
    const cure = 'Give the server more memory and POST /api/maintenance, or delete the session.';
    this.parts.report(buildingOf(group), new Error(`${cause} ${cure}`));
  }
}
