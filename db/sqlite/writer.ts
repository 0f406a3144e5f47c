import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, eq, gt, or, type SQL } from 'drizzle-orm';
import type { ProjectSettings, ReindexReport } from '../../lib/api/settings.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { unpack } from '../../lib/pack/pack.ts';
import type { Query } from '../../lib/query/parse.ts';
import { digest } from '../../lib/session/digest.ts';
import type { ReportError } from '../rpc.ts';
import type { Chunk, ReindexRequest, StoredKey, StoreWrites } from '../store.ts';
import { openForWriting } from './connection.ts';
import { type Clock, type Context, createContext, type SqliteOptions } from './context.ts';
import { releaseFreePages } from './disk.ts';
import { Filer } from './filer.ts';
import { filterFor } from './filter.ts';
import { Inbox } from './inbox.ts';
import { type Exclusively, Maintenance } from './maintenance.ts';
import { Round } from './round.ts';
import { type SessionRow, sessions } from './schema.ts';
import { SessionRows } from './session-rows.ts';

const REINDEX_BATCH_SIZE = 25;

export interface WriterEnvironment {
  now: Clock;
  /** Hex digits, for the salt of a new database. */
  randomHex(): string;
  report: ReportError;
}

/** The one owner of the database's write connection. It has no timers: `BackgroundWriter` adds them. */
export class SqliteWriter implements StoreWrites {
  private readonly connection;
  private readonly context: Context;
  private readonly inbox: Inbox;
  private readonly rows: SessionRows;
  private readonly filer: Filer;
  private readonly maintenance: Maintenance;
  private lastJob: Promise<unknown> = Promise.resolve();
  private closing = false;
  private readonly leases = new Map<string, { holder: string; until: number }>();
  private readonly unsavedBytes = new Map<string, number>();

  constructor(options: SqliteOptions, { now, randomHex, report }: WriterEnvironment) {
    this.connection = openForWriting(options.dataDir);
    this.context = createContext(this.connection.db, options, now);
    const { settings } = this.context;
    if (!settings.get('salt')) settings.set('salt', randomHex());
    if (!settings.get('instance')) settings.set('instance', randomHex().slice(0, 8));
    this.inbox = new Inbox(this.context);
    this.rows = new SessionRows(this.context);
    this.filer = new Filer(this.context, this.inbox, this.rows, report);
    this.maintenance = new Maintenance(this.context, this.rows, this.exclusively, report, () =>
      this.filer.file({ sparing: 'failed' }),
    );
  }

  private readonly exclusively: Exclusively = (work) => {
    const job = this.lastJob.then(() => {
      if (this.closing) throw new TurnreelError('unavailable', 'Turnreel is shutting down. Try again once it is back.');
      return work();
    });
    this.lastJob = job.catch(() => {}).then(() => nextTurn());
    return job;
  };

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
    return this.exclusively(() => this.filer.file({ sparing: 'none' }));
  }

  async maintain() {
    await this.catchUp();
    return this.maintenance.run({ thorough: true });
  }

  async fileInBackground(): Promise<void> {
    await this.exclusively(() => this.saveReceivedBytes());
    await this.exclusively(() => this.filer.file({ sparing: 'resting' }));
  }

  hasUnfiled(): boolean {
    return this.inbox.lastSeq() > 0;
  }

  async maintainInBackground(): Promise<void> {
    await this.maintenance.run({ thorough: false });
  }

  restore(project: string, id: string): Promise<void> {
    return this.withSession(project, id, async (row) => {
      if (row.tier === 'dropped') {
        throw new TurnreelError(
          'conflict',
          'This session was sampled out, so only its summary is left. To keep more, raise --sample-rate.',
        );
      }
      if (row.tier === 'cold') await this.thaw(row);
    });
  }

  setPinned(project: string, id: string, pinned: boolean): Promise<void> {
    return this.withSession(project, id, async (row) => {
      if (pinned && row.tier === 'cold') await this.thaw({ ...row, pinned });
      else this.rows.change(() => this.rows.update(row, { pinned }));
    });
  }

  async deleteSession(project: string, id: string): Promise<void> {
    const key = await this.withSession(project, id, async (row) => {
      // Whatever is still in the inbox after catching up could not be filed, and would outlive its session.
      for (const address of [row.id, ...row.details.traceIds]) this.inbox.discard(project, address);
      return row.key;
    });
    await this.erase(eq(sessions.key, key));
  }

  async deleteSessions(project: string, query: Query): Promise<number> {
    await this.catchUp();
    return this.erase(filterFor(this.context, project, query));
  }

  async putDocument(project: string, name: string, value: unknown): Promise<void> {
    this.context.settings.set(`document ${project} ${name}`, JSON.stringify(value));
  }

  async swapDocument(project: string, name: string, expected: unknown, next: unknown): Promise<boolean> {
    if ((this.context.settings.get(`document ${project} ${name}`) ?? 'null') !== JSON.stringify(expected)) return false;
    await this.putDocument(project, name, next);
    return true;
  }

  async addKey(key: Omit<StoredKey, 'createdAt' | 'revokedAt'>, { onlyFirst = false } = {}): Promise<boolean> {
    const { settings, now } = this.context;
    const keys: StoredKey[] = JSON.parse(settings.get('keys') ?? '[]');
    if (onlyFirst && keys.length > 0) return false;
    settings.set('keys', JSON.stringify([...keys, { ...key, createdAt: now(), revokedAt: null }]));
    return true;
  }

  async revokeKey(id: string): Promise<void> {
    const { settings, now } = this.context;
    const keys: StoredKey[] = JSON.parse(settings.get('keys') ?? '[]');
    for (const key of keys) if (key.id === id) key.revokedAt ??= now();
    settings.set('keys', JSON.stringify(keys));
  }

  async acquireLease(name: string, holder: string, ms: number): Promise<boolean> {
    const [lease, now] = [this.leases.get(name), this.context.now()];
    if (lease && lease.holder !== holder && lease.until > now) return false;
    this.leases.set(name, { holder, until: now + ms });
    return true;
  }

  async releaseLease(name: string, holder: string): Promise<void> {
    if (this.leases.get(name)?.holder === holder) this.leases.delete(name);
  }

  updateSettings(project: string, changes: Partial<ProjectSettings>): Promise<void> {
    return this.exclusively(() => this.rows.change(() => this.context.projects.update(project, changes)));
  }

  async reindex(
    project: string,
    { query, limit = Number.POSITIVE_INFINITY, cursor }: ReindexRequest,
  ): Promise<ReindexReport> {
    await this.catchUp();
    // Today's dialects may see a session in a trace that was unlisted.
    const unlisted = query.type === 'and' && query.terms.length === 0 ? eq(sessions.project, project) : undefined;
    const filter = or(filterFor(this.context, project, query), unlisted);
    let [after, done] = [Number(cursor ?? 0), 0];
    while (done < limit) {
      const batch = await this.exclusively(async () => {
        const { key, id, listed } = sessions;
        const matching = this.context.db
          .select({ key, id, listed })
          .from(sessions)
          .where(and(gt(key, after), filter));
        const found = matching.orderBy(key).limit(REINDEX_BATCH_SIZE).all();
        const round = new Round(this.context, project);
        for (const row of found) await round.readAgain(row.id);
        if (found.length > 0) this.rows.change(() => round.write(this.rows));
        return found;
      });
      done += batch.filter(({ listed }) => listed).length;
      if (batch.length < REINDEX_BATCH_SIZE) return { sessions: done, nextCursor: null };
      after = batch.at(-1)?.key ?? after;
    }
    return { sessions: done, nextCursor: String(after) };
  }

  /** Finishes the piece of work in hand. Unfiled events are on disk, and are filed at the next start. */
  async close(): Promise<void> {
    this.closing = true;
    this.filer.stop();
    await this.lastJob;
    this.inbox.commit();
    try {
      this.saveReceivedBytes();
      while (releaseFreePages(this.context));
    } finally {
      this.connection.close();
    }
  }

  private saveReceivedBytes(): void {
    const { settings } = this.context;
    for (const [project, bytes] of this.unsavedBytes) {
      settings.set(`received ${project}`, String(Number(settings.get(`received ${project}`) ?? 0) + bytes));
      this.unsavedBytes.delete(project);
    }
  }

  private async withSession<T>(project: string, id: string, use: (row: SessionRow) => Promise<T>): Promise<T> {
    await this.catchUp();
    return this.exclusively(() => use(this.context.lookup.require(project, id)));
  }

  private async erase(condition: SQL): Promise<number> {
    const { settings } = this.context;
    const deleted = await this.maintenance.deleteWhere(condition);
    if (deleted > 0) settings.set('deletedAtRevision', String(settings.revision));
    return deleted;
  }

  private async thaw(row: SessionRow): Promise<void> {
    const { lookup, projects, now } = this.context;
    const restored = digest(unpack(await lookup.packOf(row)), projects.assemblyOf(row));
    this.rows.change(() => this.rows.write(row, { ...row, tier: 'hot', lastEventAt: now() }, restored));
  }
}
