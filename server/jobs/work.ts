import pLimit from 'p-limit';
import { addSpending, addUsd, type JobRow, openRun, type Run, spentToday } from '../../lib/jobs.ts';
import type { Lease } from './lease.ts';
import type { SharedRow } from './shared-row.ts';
import { SpendingCap } from './spending-cap.ts';

/** One server's work on a job, for as long as it holds the job's lease. */
export class Work<Request, Progress, State> {
  /** Aborted when the job is cancelled, the lease is lost or the server is stopping. */
  readonly signal: AbortSignal;
  /** Someone has asked for a run, to which work in the background should give way. */
  isRunWaiting: boolean;
  private readonly cancelled = new AbortController();
  private readonly oneAtATime = pLimit(1);
  private cap: SpendingCap | undefined;
  private savedUsd = 0;

  /** `row` is as it was read under the lease. The work changes the progress of its `run` in place. */
  constructor(
    readonly row: JobRow<Request, Progress, State>,
    private readonly run: Run<Request, Progress> | undefined,
    private readonly lease: Lease,
    private readonly shared: SharedRow<JobRow<Request, Progress, State>>,
    private readonly now: () => number,
  ) {
    this.signal = AbortSignal.any([lease.signal, this.cancelled.signal]);
    this.isRunWaiting = !run && openRun(row) !== undefined;
  }

  cancel(): void {
    this.cancelled.abort();
  }

  /** Whether the job is still this server's. Ask right before a step that cannot be undone. */
  async mayGoOn(): Promise<boolean> {
    return !this.signal.aborted && (await this.lease.renew());
  }

  /**
   * `maxUsd` limits the whole run or, in the background, the day, over all servers. Each call is saved at its worst
   * before it is made, so that the cap holds even if this server dies during it.
   */
  spendingCap(maxUsd: number): SpendingCap {
    const spentBefore = this.run?.spentUsd ?? spentToday(this.row.spending, this.now());
    this.cap = new SpendingCap(maxUsd - spentBefore, async () => {
      if (await this.mayGoOn()) await this.save().catch(() => this.cancel());
      this.signal.throwIfAborted();
    });
    return this.cap;
  }

  /** Stores the spending and the progress. `edit` changes the job's row too, unless the job is no longer this server's. */
  save(edit?: (row: JobRow<Request, Progress, State>) => void): Promise<void> {
    return this.oneAtATime(async () => {
      const usd = this.cap?.committedUsd ?? 0;
      const saved = await this.shared.change((row) => {
        this.addOwnFigures(row, usd - this.savedUsd);
        if (!this.lease.lost && !this.isCancelledIn(row)) edit?.(row);
      });
      this.savedUsd = usd;
      this.isRunWaiting = !this.run && openRun(saved) !== undefined;
      if (this.isCancelledIn(saved)) this.cancel();
    });
  }

  private addOwnFigures(row: JobRow<Request, Progress, State>, usd: number): void {
    if (!this.run && usd !== 0) row.spending = addSpending(row.spending, usd, this.now());
    if (!this.run || row.run?.id !== this.run.id) return;
    row.run.spentUsd = addUsd(row.run.spentUsd, usd);
    if (!this.lease.lost) row.run.progress = structuredClone(this.run.progress);
  }

  private isCancelledIn(row: JobRow): boolean {
    return row.cancellations !== this.row.cancellations;
  }
}
