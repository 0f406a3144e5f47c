import { and, eq, inArray, lte, type SQL } from 'drizzle-orm';
import pLimit from 'p-limit';
import type { MaintenanceReport } from '../../lib/api/figures.ts';
import { distinct } from '../../lib/collections.ts';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { holdOf } from '../../lib/sampling/policy.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/units.ts';
import { TIERS } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { folderBytes, lackOfRoom, spareDiskBytes } from '../events/capacity.ts';
import { forgetHistories } from '../events/histories.ts';
import { hasNothingWaiting } from '../events/inbox.ts';
import { underLease } from '../jobs/leases.ts';
import { Change } from '../sessions/change.ts';
import { getCounter, setSetting } from '../settings.ts';
import { Conflict, Outage } from '../sql/backend.ts';
import { type SessionRow, sessions } from '../sql/tables.ts';
import type { ReportError } from '../store.ts';
import { Archiver, pastHotAge } from './archiving.ts';
import { deleteWhere } from './deletion.ts';
import { dueForPacking, dueForVerdict, keepOrDelete, markIncomplete } from './verdicts.ts';
import type { WriteQueue } from './write-queue.ts';

const NEVER = Number.NEGATIVE_INFINITY;
const ARCHIVE_RETRY_MS = 10 * SECOND;

/** Long enough for a rating or the next run of a script to come first. */
const PACK_AFTER_MS = 30 * SECOND;
/** This must be longer than the ingest thread remembers a stream, or a new chunk could refer to a history that is gone. */
const HISTORY_KEPT_MS = 2 * MINUTE;

/** The part of maintenance that has to read events. */
export interface Rewriter {
  /** Adds to `change` that these sessions lose their content, unless it shows a reason to keep them or cannot be read. */
  sampleOut(change: Change, rows: SessionRow[]): Promise<{ kept: number; dropped: number }>;
  /** Stores each session as one pack. Returns the keys of those that cannot be read. */
  packWhole(rows: SessionRow[]): Promise<number[]>;
}

const unlessConflict = (error: unknown) => (error instanceof Conflict ? undefined : Promise.reject(error));

/** One run. In the background, it leaves to other servers what they have begun, and waits until work is worth doing. */
interface Run {
  thorough: boolean;
  taken: 'wait' | 'skip';
  done: Omit<MaintenanceReport, 'problems'>;
}

function newRun(thorough: boolean): Run {
  return { thorough, taken: thorough ? 'wait' : 'skip', done: { kept: 0, dropped: 0, archived: 0, deleted: 0 } };
}

/** Everything that time makes due. */
export class Maintenance {
  private readonly oneAtATime = pLimit(1);
  private readonly archiver: Archiver | undefined;
  private nextArchivingAt = NEVER;
  private archiveFailedAt = NEVER;
  private lastShrunkAt = NEVER;
  private lastPurgedAt = NEVER;
  private shrunkAtRevision = -1;
  private owesPurge = false;
  private readonly unpackable: number[] = [];
  /** What went wrong in the latest work on the archive. */
  private archiveProblems: string[] = [];

  constructor(
    private readonly context: Context,
    private readonly work: WriteQueue,
    private readonly rewriter: Rewriter,
    private readonly server: { id: string; report: ReportError },
  ) {
    this.archiver = context.archive && new Archiver(context, context.archive, work.transact, server);
  }

  run({ thorough }: { thorough: boolean }): Promise<MaintenanceReport> {
    const run = newRun(thorough);
    return this.oneAtATime(async () => {
      const { policy, now } = this.context;
      const started = now();
      // What frees room comes first when there is little, because the other steps need some.
      if (spareDiskBytes(this.context) < 0) await this.expire(run).then(() => this.shrink());
      while (await this.work.transact((context) => markIncomplete(context, started - policy.idle, run.taken)));
      while (await this.judge(run, started - holdOf(policy)));
      await this.packQuietSessions(run, started);
      await this.expire(run);
      await this.tidy(run);
      await this.fitDiskLimit(run, started);
      return { ...run.done, problems: await this.problems() };
    });
  }

  /** Puts sessions that redaction took from the archive back, and once it has `finished` removes the old text's bytes. */
  removeRedacted(thawedKeys: number[], { finished }: { finished: boolean }): Promise<void> {
    const run = newRun(true);
    const thawed = this.context.db.driver.among(sessions.key, thawedKeys);
    return this.oneAtATime(async () => {
      await this.withArchive(run, async (archiver) => {
        while (await this.archive(archiver, run, thawed));
        if (finished) await this.rewriteStaleSegments(archiver);
      });
      if (finished) await this.purge();
      const [problem] = this.archiveProblems;
      if (problem) throw new TurnreelError('unavailable', `${problem} Mend that, then redact again.`);
    });
  }

  async problems(): Promise<string[]> {
    const lack = await lackOfRoom(this.context);
    return distinct([...(lack ? [lack] : []), ...this.archiveProblems]);
  }

  /** Does `work` on the sessions that `find` gives, unless another server is at it. False if there were none. */
  private async onBatch(run: Run, find: () => Promise<SessionRow[]>, work: (rows: SessionRow[]) => Promise<void>) {
    if ((await find()).length === 0) return false;
    return underLease(this.context, { name: 'maintenance', holder: this.server.id, taken: run.taken }, () =>
      this.work.exclusively(async () => work(await find()).catch(unlessConflict)),
    );
  }

  private judge(run: Run, quietSince: number): Promise<boolean> {
    const find = () => dueForVerdict(this.context, quietSince);
    return this.onBatch(run, find, async (rows) => {
      const change = new Change(this.context);
      const { kept, unwanted } = await keepOrDelete(this.context, change, rows);
      const sampled = await this.rewriter.sampleOut(change, unwanted);
      await change.commit();
      run.done.kept += kept + sampled.kept;
      run.done.dropped += sampled.dropped;
    });
  }

  /** A running session is stored a part at a time, which takes more room than one pack. */
  private async packQuietSessions(run: Run, started: number): Promise<void> {
    const find = () => dueForPacking(this.context, run.thorough ? started : started - PACK_AFTER_MS, this.unpackable);
    const pack = async (rows: SessionRow[]) => {
      this.unpackable.push(...(await this.rewriter.packWhole(rows)));
    };
    while (await this.onBatch(run, find, pack));
    await forgetHistories(this.context, run.thorough ? started : started - HISTORY_KEPT_MS);
  }

  private async expire({ done }: Run): Promise<void> {
    const { db, policy, now } = this.context;
    if (policy.retention === null) return;
    const expired = and(inArray(sessions.tier, TIERS), lte(sessions.lastEventAt, now() - policy.retention));
    done.deleted += await deleteWhere(
      this.work.transact,
      and(expired, eq(sessions.pinned, false), hasNothingWaiting(db.driver)),
    );
    this.owesPurge ||= done.deleted > 0;
  }

  /** Archives what is due, and removes what was deleted or dropped from segments and the database's files. */
  private async tidy(run: Run): Promise<void> {
    const { db, policy, now } = this.context;
    const deletedAt = await getCounter(db, 'deletedAtRevision');
    const purgedAt = await getCounter(db, 'purgedAtRevision');
    // Retention deletes all the time, and a purge rewrites the whole index, so those wait for each other.
    const retentionDue = this.owesPurge && now() - this.lastPurgedAt >= Math.min(DAY, (policy.retention ?? 0) / 100);
    const purging = run.thorough || retentionDue || deletedAt > purgedAt;
    const archiving = run.thorough || now() >= this.nextArchivingAt;
    if (archiving || purging) {
      const due = pastHotAge(this.context);
      const finished = await this.withArchive(run, async (archiver) => {
        // Removing comes first: it frees room, and must not wait for a write that keeps failing.
        await this.rewriteStaleSegments(archiver);
        while (archiving && (await this.archive(archiver, run, due)));
        if (run.done.archived > 0) await this.rewriteStaleSegments(archiver);
      });
      // Waiting a hundredth of the hot period makes few large segments instead of many small ones.
      const every = Math.min(HOUR, Math.max(2 * SECOND, Math.min(policy.hot, policy.hotFailed) / 100));
      if (archiving || !finished) this.nextArchivingAt = now() + (finished ? every : Math.min(every, ARCHIVE_RETRY_MS));
    }
    // The segments of a session that was deleted meanwhile are still to be rewritten.
    if ((await getCounter(db, 'deletedAtRevision')) > deletedAt) this.nextArchivingAt = NEVER;
    if (purging) await this.purge();
    else if (now() - this.lastShrunkAt >= MINUTE || run.done.archived > 0) await this.shrink();
  }

  /** False if the work was not done: another server is at it, or the archive is down and sessions stay hot. */
  private async withArchive({ thorough, taken }: Run, work: (archiver: Archiver) => Promise<void>): Promise<boolean> {
    const { archiver, context } = this;
    if (!archiver) return true;
    if (!thorough && context.now() - this.archiveFailedAt < ARCHIVE_RETRY_MS) return false;
    const known = this.archiveProblems.length;
    try {
      const done = await underLease(context, { name: 'archiving', holder: this.server.id, taken }, () =>
        work(archiver),
      );
      if (done) this.archiveProblems.splice(0, known);
      return done;
    } catch (error) {
      if (error instanceof Outage) throw error;
      this.archiveFailedAt = context.now();
      this.archiveProblems = [
        `The archive cannot be written, so sessions stay in the database and deleted ones stay in the archive: ${messageOf(error)}`,
      ];
      this.server.report('archiving', error);
      return false;
    }
  }

  private async archive(archiver: Archiver, { done }: Run, due: SQL | undefined): Promise<boolean> {
    const archived = await archiver.archiveSome(due);
    done.archived += archived ?? 0;
    return archived !== null;
  }

  /** A damaged segment holds up no other, but an archive that is down is asked only once. */
  private async rewriteStaleSegments(archiver: Archiver): Promise<void> {
    for (const segment of await archiver.staleSegments()) {
      await archiver.rewrite(segment).catch((error) => {
        if (error?.code === 'unavailable') throw error;
        const cure =
          'If it is damaged, put it back from a backup, or delete the sessions that "turnreel doctor" names.';
        this.archiveProblems.push(
          `Deleted or moved sessions are still in the archive file ${segment.name}: ${messageOf(error)}. ${cure}`,
        );
        this.server.report(`rewriting the archive file ${segment.name}`, error);
      });
    }
  }

  /** Leaves no trace of text deleted or dropped in the index, free pages or the log. */
  private async purge(): Promise<void> {
    const { db, backend, now } = this.context;
    const revision = await getCounter(db, 'revision');
    this.owesPurge = false;
    this.lastPurgedAt = now();
    if (revision === (await getCounter(db, 'purgedAtRevision'))) return;
    await forgetHistories(this.context, now());
    await backend.scrub(this.work.exclusively);
    this.shrunkAtRevision = -1;
    if (await this.shrink()) await setSetting(db, 'purgedAtRevision', String(revision));
  }

  private async shrink(): Promise<boolean> {
    const { db, backend, now } = this.context;
    const revision = await getCounter(db, 'revision');
    this.lastShrunkAt = now();
    if (revision === this.shrunkAtRevision) return true;
    const shrunk = await backend.shrink(this.work.exclusively);
    if (shrunk) this.shrunkAtRevision = revision;
    return shrunk;
  }

  /** `started` is when idle sessions were marked incomplete, which their verdicts rest on. */
  private async fitDiskLimit(run: Run, started: number): Promise<void> {
    const { policy } = this.context;
    const limit = policy.maxDisk;
    if (limit === null) return;
    // Room is made a little before the limit, at which senders are refused.
    const over = async () => (await folderBytes(this.context)) > limit * 0.9;
    const whileOver = async (step: () => Promise<boolean>) => {
      while ((await over()) && (await step())) await this.shrink();
    };
    if (await over()) await this.shrink();
    await whileOver(() => this.judge(run, started - policy.idle));
    if (await over()) {
      await this.withArchive(run, async (archiver) => {
        await whileOver(() => this.archive(archiver, run, undefined));
        await this.rewriteStaleSegments(archiver);
      });
    }
    if (await over()) await this.purge();
  }
}
