import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { type Context, inTransaction, openContext } from '../../db/context.ts';
import { acquireLease, releaseLease } from '../../db/control/leases.ts';
import {
  addToCounter,
  documentName,
  getCounter,
  getSetting,
  holdSetting,
  setSetting,
} from '../../db/control/settings.ts';
import { Inbox } from '../../db/events/inbox.ts';
import { deleteWhere } from '../../db/lifecycle/deletion.ts';
import { Maintenance } from '../../db/lifecycle/maintenance.ts';
import { continueReindexing, reindexAfter } from '../../db/lifecycle/reindex-jobs.ts';
import { scanForTexts } from '../../db/lifecycle/text-scan.ts';
import { Work } from '../../db/lifecycle/work.ts';
import { recountRollups } from '../../db/reports/rollups.ts';
import { Change } from '../../db/sessions/change.ts';
import { noSuchSession, packOf, requireSession, sessionsByKey } from '../../db/sessions/lookup.ts';
import { filterFor } from '../../db/sessions/plan.ts';
import { select } from '../../db/sql/db.ts';
import { keys, leases, type SessionRow, sessions } from '../../db/sql/tables.ts';
import type { Chunk, ReindexRequest, ReportError, StoreOptions, StoreWrites } from '../../db/store.ts';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { unpack } from '../../lib/pack/pack.ts';
import type { Query } from '../../lib/query/parse.ts';
import { digest } from '../../lib/session/digest.ts';
import { reindex } from './reindex.ts';
import { Filer } from './session-builder.ts';

export interface WriterEnvironment {
  now?: () => number;
  /** Hex digits, for the salt of a new database and for this server's name. */
  randomHex(): string;
  report: ReportError;
}

/** Migrates the store, or sets a new one up. */
export async function openForWriting(
  options: StoreOptions,
  { now, randomHex }: Omit<WriterEnvironment, 'report'>,
): Promise<Context> {
  if (options.databaseUrl !== undefined && options.policy.maxDisk !== null)
    throw invalid('--max-disk limits a data folder, and PostgreSQL does not give space back. Use --retention instead.');
  const context = await openContext(options, { writing: true, now });
  try {
    await inTransaction(context, async ({ db, backend }) => {
      if (await getSetting(db, 'copyingFrom'))
        throw new TurnreelError(
          'conflict',
          'A copy to this database is unfinished. Run the same "turnreel copy" again.',
        );
      // On a full disk a store must still open, so nothing is written without need.
      if (!(await getSetting(db, 'salt'))) await holdSetting(db, 'salt', randomHex());
      if (await getSetting(db, 'rollupsOutdated')) await recountRollups(db);
      if (!backend.shared && (await db.first(select().from(leases)))) await db.run(sql`delete from ${leases}`);
    });
    return context;
  } catch (error) {
    await context.backend.close();
    throw error;
  }
}

/** One server's writes to a store. It has no timers: `BackgroundWriter` adds them. */
export class Writer implements StoreWrites {
  private readonly inbox: Inbox;
  private readonly work: Work;
  private readonly filer: Filer;
  private readonly maintenance: Maintenance;
  private readonly unsavedBytes = new Map<string, number>();

  constructor(
    protected readonly context: Context,
    { randomHex, report }: WriterEnvironment,
  ) {
    this.inbox = new Inbox(context);
    this.work = new Work(context);
    this.filer = new Filer(context, this.inbox, report);
    this.maintenance = new Maintenance(context, this.work, this.filer, { id: randomHex(), report });
  }

  async append(project: string, chunks: Chunk[]): Promise<void> {
    if (this.maintenance.diskFull) {
      throw new TurnreelError(
        'unavailable',
        'The data folder has reached --max-disk. Raise the limit, or delete sessions.',
      );
    }
    await this.inbox.append(project, chunks);
  }

  async countReceived(project: string, bytes: number): Promise<void> {
    this.unsavedBytes.set(project, (this.unsavedBytes.get(project) ?? 0) + bytes);
  }

  catchUp(): Promise<void> {
    return this.work.exclusively(() => this.filer.file({ sparing: ['crashed'], awaitOthers: true }));
  }

  async maintain() {
    await this.work.exclusively(() => this.filer.file({ sparing: [], awaitOthers: true }));
    return this.maintenance.run({ thorough: true });
  }

  async problems(): Promise<string[]> {
    return this.maintenance.problems();
  }

  /** True if something is left to file. */
  async fileInBackground(): Promise<boolean> {
    await this.work.exclusively(() =>
      this.filer.file({ sparing: ['crashed', 'failed', 'resting'], awaitOthers: false }),
    );
    await this.saveReceivedBytes();
    return (await this.inbox.lastSeq()) > 0;
  }

  /** True if sessions are left to rebuild. */
  reindexInBackground(): Promise<boolean> {
    return continueReindexing(this.context, this.work.transact);
  }

  async maintainInBackground(): Promise<void> {
    await this.maintenance.run({ thorough: false });
  }

  restore(project: string, id: string): Promise<void> {
    return this.changeSession(project, id, async (context, change, row) => {
      if (row.tier === 'dropped') {
        throw new TurnreelError(
          'conflict',
          'This session was sampled out, so only its summary is left. To keep more, raise --sample-rate.',
        );
      }
      if (row.tier === 'cold') await thaw(context, change, row, row.pinned);
    });
  }

  setPinned(project: string, id: string, pinned: boolean): Promise<void> {
    return this.changeSession(project, id, async (context, change, row) => {
      if (pinned && row.tier === 'cold') await thaw(context, change, row, pinned);
      else change.update(row, { pinned });
    });
  }

  async deleteSession(project: string, id: string): Promise<void> {
    await this.erase(project, async () => eq(sessions.key, (await requireSession(this.context.db, project, id)).key));
  }

  deleteSessions(project: string, query: Query): Promise<number> {
    return this.erase(project, async () => {
      const unindexedMatches = await scanForTexts(this.context, project, query);
      return filterFor({ ...this.context, unindexedMatches }, project, query);
    });
  }

  putDocument(project: string, name: string, value: unknown): Promise<void> {
    return setSetting(this.context.db, documentName(project, name), JSON.stringify(value));
  }

  swapDocument(project: string, name: string, expected: unknown, next: unknown): Promise<boolean> {
    return inTransaction(this.context, async ({ db }) => {
      const unchanged = (await holdSetting(db, documentName(project, name), 'null')) === JSON.stringify(expected);
      if (unchanged) await setSetting(db, documentName(project, name), JSON.stringify(next));
      return unchanged;
    });
  }

  addKey(...[key, { onlyFirst = false } = {}]: Parameters<StoreWrites['addKey']>): Promise<boolean> {
    return this.work.transact(async ({ db, now }) => {
      await db.dialect.claim(db, ['keys'], 'wait');
      if (onlyFirst && (await db.first(select().from(keys).limit(1)))) return false;
      await db.insert(keys, [{ ...key, createdAt: now(), revokedAt: null }]);
      return true;
    });
  }

  async revokeKey(id: string): Promise<void> {
    const { db, now } = this.context;
    await db.update(keys, { revokedAt: now() }, and(eq(keys.id, id), isNull(keys.revokedAt)));
  }

  acquireLease(name: string, holder: string, ms: number): Promise<boolean> {
    return acquireLease(this.context, name, holder, ms);
  }

  releaseLease(name: string, holder: string): Promise<void> {
    return releaseLease(this.context, name, holder);
  }

  updateSettings(project: string, changes: Partial<ProjectSettings>): Promise<void> {
    return this.work.transact(async ({ db, projects }) => {
      const stored = JSON.parse(await holdSetting(db, `project ${project}`, '{}'));
      const before = (await projects.load(db, project)).settings;
      await setSetting(db, `project ${project}`, JSON.stringify({ ...stored, ...changes }));
      await reindexAfter(db, project, before, (await projects.load(db, project)).settings);
      await addToCounter(db, 'revision', 1);
    });
  }

  async reindex(project: string, request: ReindexRequest) {
    await this.catchUp();
    const { redacted, ...report } = await reindex(this.context, this.work.transact, project, request);
    const thawed = redacted.flatMap(({ tier, key }) => (tier === 'cold' ? key : []));
    if (request.redact) await this.maintenance.removeRedacted(thawed, { finished: report.nextCursor === null });
    return { ...report, redacted: redacted.length };
  }

  /** Finishes the piece of work in hand. Unfiled events are stored, and are filed at the next start or by another server. */
  async close(): Promise<void> {
    this.filer.stop();
    await this.work.finish();
    await this.inbox.commit();
    // Only a statistic, which must not keep a server from stopping while its database is down.
    await this.saveReceivedBytes().catch(() => {});
    await this.context.backend.close();
  }

  private async saveReceivedBytes(): Promise<void> {
    for (const [project, bytes] of [...this.unsavedBytes]) {
      this.unsavedBytes.delete(project);
      await addToCounter(this.context.db, `received ${project}`, bytes);
    }
  }

  private async changeSession(
    project: string,
    id: string,
    edit: (context: Context, change: Change, row: SessionRow) => Promise<void>,
  ): Promise<void> {
    await this.catchUp();
    await this.work.transact(async (context) => {
      const { key } = await requireSession(context.db, project, id);
      const [row] = await context.db.lock('wait', sessionsByKey, { ids: [key] });
      if (!row) throw noSuchSession(id);
      const change = new Change(context);
      await edit(context, change, row);
      await change.save();
    });
  }

  private async erase(project: string, condition: () => Promise<SQL>): Promise<number> {
    const lastSeq = await this.inbox.lastSeq();
    await this.catchUp();
    return deleteWhere(this.work.transact, await condition(), async ({ db }, rows) => {
      // Whatever is still in the inbox after catching up could not be filed, and would outlive its session.
      const ids = new Set(rows.flatMap((row) => [row.id, ...row.details.traceIds]));
      await this.inbox.discard(db, project, ids, lastSeq);
      await setSetting(db, 'deletedAtRevision', String(await getCounter(db, 'revision')));
    });
  }
}

async function thaw(context: Context, change: Change, row: SessionRow, pinned: boolean): Promise<void> {
  const { assemblyOf } = await context.projects.load(context.db, row.project);
  const restored = digest(unpack(await packOf(context, row)), assemblyOf(row));
  change.write(row, { ...row, pinned, tier: 'hot', lastEventAt: context.now() }, restored);
}
