import type { Store } from '../db/store.ts';
import { MINUTE } from '../lib/units.ts';

/** The store's time without a query for each reading, so that servers whose own clocks differ still agree. */
export class StoreClock {
  private offset = 0;

  constructor(
    private readonly store: Pick<Store['jobs'], 'clock'>,
    private readonly local: () => number,
  ) {}

  readonly now = () => this.local() + this.offset;

  /** The store read its clock at some moment of the call, so only a time outside the call shows a difference. */
  async adjust(): Promise<void> {
    const asked = this.now();
    const time = await this.store.clock();
    this.offset += time - Math.min(Math.max(time, asked), this.now());
  }

  /** While the store is away, the last offset stands. */
  async follow(stopping: AbortSignal): Promise<void> {
    await this.adjust();
    const timer = setInterval(() => this.adjust().catch(() => {}), MINUTE).unref();
    stopping.addEventListener('abort', () => clearInterval(timer));
  }
}
