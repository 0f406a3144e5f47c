import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../../db/context.ts';
import type { ReportError } from '../../db/store.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import type { Building } from './index.ts';

/** Much of a batch's cost is the same whatever its size, so the busier the senders, the longer it gathers. */
const SHORTEST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 850;
const WAIT_PER_CHUNK_MS = 20;

const REINDEX_CHECK_MS = SECOND / 2;
const PROGRESS_EVERY_MS = 10 * SECOND;
const MAINTENANCE_EVERY_MS = SECOND;
const RETRY_AFTER_MS = 2 * SECOND;

export interface Observer {
  report: ReportError;
  /** For the log. */
  inform(message: string): void;
}

/** Builds and maintains until `stopping` is aborted. */
export function runInBackground(
  { now, options }: Context,
  steps: Building['steps'],
  observer: Observer,
  stopping: AbortSignal,
): void {
  /** `step` says how long to wait before the next. One that keeps failing is reported once a minute. */
  async function repeat(doing: string, step: () => Promise<number>, firstWaitMs = 0): Promise<void> {
    let reportedAt = Number.NEGATIVE_INFINITY;
    for (await sleep(firstWaitMs); !stopping.aborted; ) {
      const waitMs = await step().catch((error) => {
        if (!stopping.aborted && now() - reportedAt >= MINUTE) {
          reportedAt = now();
          observer.report(doing, error);
        }
        return RETRY_AFTER_MS;
      });
      await sleep(waitMs);
    }
  }

  void repeat('building sessions', async () => {
    const began = now();
    const { waited, more } = await steps.buildSome();
    const period = Math.min(LONGEST_WAIT_MS, Math.max(SHORTEST_WAIT_MS, waited * WAIT_PER_CHUNK_MS));
    return more ? 0 : Math.max(0, period - Math.max(0, now() - began));
  });

  let toldAt = now();
  void repeat('rebuilding summaries', async () => {
    const progress = await steps.reindexSome();
    if (progress.length === 0) toldAt = now();
    if (now() - toldAt >= PROGRESS_EVERY_MS) {
      toldAt = now();
      for (const { project, query, done } of progress)
        observer.inform(`Rebuilding the summaries of project ${project} (${query}): ${Math.floor(done * 100)}%`);
    }
    return progress.length > 0 ? 0 : REINDEX_CHECK_MS;
  });

  if (options.maintains)
    void repeat('maintenance', () => steps.maintainSome().then(() => MAINTENANCE_EVERY_MS), MAINTENANCE_EVERY_MS);
}
