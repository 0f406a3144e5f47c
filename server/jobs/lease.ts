import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { SECOND } from '../../lib/units.ts';
import type { Services } from '../services.ts';

export const LEASE_MS = 30 * SECOND;
const RENEW_EVERY_MS = 5 * SECOND;
/** Work ends this long after the last renewal was asked for, well before another server may take over. */
const TRUSTED_MS = 20 * SECOND;

type Needs = Pick<Services, 'store' | 'stopping'>;

/** The sole right, among all servers on a store, to do one piece of work. It renews itself until released. */
export class Lease {
  /** Aborted once the lease is lost or the server is stopping. */
  readonly signal: AbortSignal;
  private readonly ended = new AbortController();
  private readonly holder = randomUUID();
  private readonly renewals = new Set<Promise<boolean>>();
  private renewing?: NodeJS.Timeout;
  private distrust?: NodeJS.Timeout;
  private readonly stopped = new AbortController();
  private readonly stop = () => this.stopped.abort();

  private constructor(
    private readonly services: Needs,
    private readonly name: string,
  ) {
    this.signal = this.stopped.signal;
    this.ended.signal.addEventListener('abort', this.stop);
  }

  /** Undefined while someone else has it, be it on this server or another. */
  static async take(services: Needs, name: string): Promise<Lease | undefined> {
    const lease = new Lease(services, name);
    const askedAt = performance.now();
    if (!(await services.store.jobs.acquireLease(name, lease.holder, LEASE_MS))) return undefined;
    // AbortSignal.any would leave a little behind on the server's signal for every lease.
    if (services.stopping.aborted) lease.stop();
    setMaxListeners(0, services.stopping);
    services.stopping.addEventListener('abort', lease.stop);
    const trustedMs = TRUSTED_MS - (performance.now() - askedAt);
    lease.distrust = setTimeout(() => lease.ended.abort(), Math.max(0, trustedMs)).unref();
    lease.renewing = setInterval(() => lease.renew(), RENEW_EVERY_MS).unref();
    return lease;
  }

  get lost(): boolean {
    return this.ended.signal.aborted;
  }

  /** Whether it is still held. Ask right before a step that cannot be undone. A failure is final. */
  async renew(): Promise<boolean> {
    if (this.lost) return false;
    const renewal = this.services.store.jobs.acquireLease(this.name, this.holder, LEASE_MS).catch(() => false);
    const distrust = setTimeout(() => this.ended.abort(), TRUSTED_MS).unref();
    this.renewals.add(renewal);
    if (!(await renewal)) this.ended.abort();
    this.renewals.delete(renewal);
    clearTimeout(this.distrust);
    this.distrust = distrust;
    return !this.lost;
  }

  /** Does the work, and releases the lease however that ends. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      await this.release();
    }
  }

  async release(): Promise<void> {
    this.ended.abort();
    this.services.stopping.removeEventListener('abort', this.stop);
    clearInterval(this.renewing);
    // A renewal that came after the release would take the lease again.
    await Promise.all(this.renewals);
    clearTimeout(this.distrust);
    // If the store is down, it runs out by itself.
    await this.services.store.jobs.releaseLease(this.name, this.holder).catch(() => {});
  }
}
