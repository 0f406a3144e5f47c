import { LRUCache } from 'lru-cache';
import { RateLimited } from '../../lib/errors.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';

export const FAILURES_PER_MINUTE = 20;
const MAX_ADDRESSES = 10_000;

/** Counts wrong keys by address. Valid keys are never counted or held up, since a proxy gives everyone one address. */
export class Failures {
  private readonly windows: LRUCache<string, { endsAt: number; count: number }>;

  constructor(
    private readonly elapsed: () => number,
    maxAddresses = MAX_ADDRESSES,
  ) {
    this.windows = new LRUCache({ max: maxAddresses });
  }

  /** Throws once the address is past its allowance. */
  count(address: string): void {
    const now = this.elapsed();
    let window = this.windows.get(address);
    if (!window || window.endsAt <= now) {
      window = { endsAt: now + MINUTE, count: 0 };
      this.windows.set(address, window);
    }
    window.count++;
    if (window.count > FAILURES_PER_MINUTE) throw new RateLimited(Math.ceil((window.endsAt - now) / SECOND));
  }
}
