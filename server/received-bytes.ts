import type { EventLog } from '../db/events/log.ts';
import { SECOND } from '../lib/units.ts';

const SAVE_AFTER_MS = 2 * SECOND;

/** Counts what senders send. It is only a statistic, so it is saved now and then, and a crash may lose a moment of it. */
export class ReceivedBytes {
  private readonly unsaved = new Map<string, number>();

  constructor(private readonly log: Pick<EventLog, 'countReceived'>) {}

  add(project: string, bytes: number): void {
    if (this.unsaved.size === 0) setTimeout(() => this.save(), SAVE_AFTER_MS).unref();
    this.unsaved.set(project, (this.unsaved.get(project) ?? 0) + bytes);
  }

  async save(): Promise<void> {
    const counts = [...this.unsaved];
    this.unsaved.clear();
    await Promise.allSettled(counts.map(([project, bytes]) => this.log.countReceived(project, bytes)));
  }
}
