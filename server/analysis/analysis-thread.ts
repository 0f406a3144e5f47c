import type { Observer } from '../../ingest/build/background.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { startWorker, type WorkerHandle } from '../store/rpc.ts';
import type { Analyses } from './analysis-worker.ts';

/** Runs analyses on a thread of their own, started at the first one, so that they never hold up ingest. */
export class AnalysisThread {
  private worker: Promise<WorkerHandle> | undefined;
  private closed = false;

  constructor(private readonly observer: Observer) {}

  async run<Name extends keyof Analyses>(
    name: Name,
    ...args: Parameters<Analyses[Name]>
  ): Promise<ReturnType<Analyses[Name]>> {
    if (this.closed) throw new TurnreelError('unavailable', 'The server is stopping. Try again once it is back.');
    this.worker ??= startWorker(new URL('./analysis-worker.js', import.meta.url), null, this.observer).catch(
      (error) => {
        this.worker = undefined;
        throw error;
      },
    );
    return (await (await this.worker).call('analyses', name, args)) as ReturnType<Analyses[Name]>;
  }

  async close(): Promise<void> {
    this.closed = true;
    await (await this.worker?.catch(() => undefined))?.close();
  }
}
