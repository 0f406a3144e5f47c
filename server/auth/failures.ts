import { TurnreelError } from '../../lib/errors.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';

export const FAILURES_PER_MINUTE = 20;
const MAX_ADDRESSES = 10_000;

export class RateLimited extends TurnreelError {
  constructor(readonly retryAfterSeconds: number) {
    // Always the same words, so that the Storage page counts them on one line.
    super('rate_limited', 'This key is not valid, and too many such keys came from your address. Send a valid one.');
  }
}

/** Counts wrong keys by address. Valid keys are never counted or held up, since a proxy gives everyone one address. */
export class Failures {
  private readonly windows = new Map<string, { endsAt: number; count: number }>();

  constructor(
    private readonly elapsed: () => number,
    private readonly maxAddresses = MAX_ADDRESSES,
  ) {}

  /** Throws once the address is past its allowance. */
  count(address: string): void {
    const now = this.elapsed();
    let window = this.windows.get(address);
    if (!window || window.endsAt <= now) {
      window = { endsAt: now + MINUTE, count: 0 };
      this.windows.delete(address);
      this.windows.set(address, window);
      if (this.windows.size > this.maxAddresses) this.windows.delete(this.windows.keys().next().value ?? '');
    }
    window.count++;
    if (window.count > FAILURES_PER_MINUTE) throw new RateLimited(Math.ceil((window.endsAt - now) / SECOND));
  }
}
