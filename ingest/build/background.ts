import type { Context } from '../../db/context.ts';
import type { Chunk, ReportError } from '../../db/store.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { Writer, type WriterEnvironment } from './lifecycle.ts';

/** Long enough for the rest of a burst to arrive, so that a session is filed once. */
const FILING_DELAY_MS = 150;
const MAINTENANCE_EVERY_MS = SECOND;
const REINDEX_CHECK_MS = SECOND / 2;
const RETRY_AFTER_MS = 2 * SECOND;

/** A writer that files and maintains by itself. */
export class BackgroundWriter extends Writer {
  private filingTimer: NodeJS.Timeout | undefined;
  private maintenanceTimer: NodeJS.Timeout | undefined;
  private reindexTimer: NodeJS.Timeout | undefined;
  private appended = false;
  private stopped = false;
  private readonly reportedAt = new Map<string, number>();
  private readonly report: ReportError;

  constructor(context: Context, environment: WriterEnvironment) {
    super(context, environment);
    this.report = environment.report;
    this.fileSoon(0);
    this.reindexIn(0);
    if (context.options.maintains) this.maintainIn(MAINTENANCE_EVERY_MS);
  }

  override async append(project: string, chunks: Chunk[]): Promise<void> {
    await super.append(project, chunks);
    this.appended = true;
    this.fileSoon(FILING_DELAY_MS);
  }

  override close(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.filingTimer);
    clearTimeout(this.maintenanceTimer);
    clearTimeout(this.reindexTimer);
    return super.close();
  }

  private fileSoon(delayMs: number): void {
    if (this.stopped) return;
    this.filingTimer ??= setTimeout(async () => {
      this.appended = false;
      const left = await this.attempt('filing events', this.fileInBackground());
      this.filingTimer = undefined;
      if (left === 'failed') this.fileSoon(RETRY_AFTER_MS);
      else if (left || this.appended) this.fileSoon(FILING_DELAY_MS);
    }, delayMs);
  }

  private reindexIn(delayMs: number): void {
    if (this.stopped) return;
    this.reindexTimer = setTimeout(async () => {
      const left = await this.attempt('rebuilding summaries', this.reindexInBackground());
      this.reindexIn(left === true ? 0 : left ? RETRY_AFTER_MS : REINDEX_CHECK_MS);
    }, delayMs);
  }

  private maintainIn(delayMs: number): void {
    if (this.stopped) return;
    this.maintenanceTimer = setTimeout(async () => {
      // Another server may have acknowledged events and then died.
      if (this.context.backend.shared) this.fileSoon(0);
      const result = await this.attempt('maintenance', this.maintainInBackground());
      this.maintainIn(result === 'failed' ? RETRY_AFTER_MS : MAINTENANCE_EVERY_MS);
    }, delayMs);
  }

  /** A job that keeps failing is reported once a minute. */
  private attempt<T>(doing: string, job: Promise<T>): Promise<T | 'failed'> {
    return job.catch((error) => {
      const now = this.context.now();
      if (!this.stopped && now - (this.reportedAt.get(doing) ?? 0) >= MINUTE) {
        this.reportedAt.set(doing, now);
        this.report(doing, error);
      }
      return 'failed' as const;
    });
  }
}
