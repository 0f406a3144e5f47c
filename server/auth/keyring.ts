import { setTimeout as sleep } from 'node:timers/promises';
import type { StoredKey } from '../../db/keys/store.ts';
import type { Store } from '../../db/store.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { hashOf, mintKey } from './secrets.ts';

/** How long another server's revocation may go unseen. */
const MAX_AGE_MS = SECOND;
/** Unknown keys cause at most one read of the store in this time. */
const RECHECK_MS = 50;
/** Under the 10 s after which exporters give up, so that they hear 503 and send again. */
const READ_TIMEOUT_MS = 8 * SECOND;
/** With the scraper's own wait for the store, under the 10 s after which Prometheus gives up. */
const OUTAGE_PATIENCE_MS = 2 * SECOND;
/** Longer than Prometheus leaves between scrapes. */
const LONGEST_GAP_MS = 5 * MINUTE;

export interface Keys {
  /** Revoked ones too, so that revoking the last key opens nothing. */
  byId: Map<string, StoredKey>;
  byHash: Map<string, StoredKey>;
}

export interface KeyringOptions {
  /** Whether other servers change the keys too. If not, requests never wait for the store. */
  shared: boolean;
  /** Milliseconds that never run backwards. */
  elapsed(): number;
  report(error: unknown): void;
}

/** The store's keys, as this server last read them. */
export class Keyring {
  private latest?: { startedAt: number; keys: Promise<Keys> };
  /** `confirmedAt` is when the store last gave these keys or, since then, was found to be away. */
  private lastRead?: { startedAt: number; confirmedAt: number; keys: Keys };
  private reportedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly store: Store,
    private readonly options: KeyringOptions,
  ) {}

  /** Throws `unavailable` if they cannot be read. */
  current(maxAge = MAX_AGE_MS): Promise<Keys> {
    const now = this.options.elapsed();
    if (!this.latest || (this.options.shared && now - this.latest.startedAt >= maxAge)) {
      const keys = this.read();
      this.latest = { startedAt: now, keys };
      keys.then(
        (read) => {
          if (now >= (this.lastRead?.startedAt ?? now))
            this.lastRead = { startedAt: now, confirmedAt: now, keys: read };
        },
        () => {
          if (this.latest?.keys === keys) this.latest = undefined;
        },
      );
    }
    return this.latest.keys;
  }

  /** While the store is away, the keys as they were when it went. Throws if this server did not know them then. */
  async currentOrLast(): Promise<Keys> {
    const reading = this.current();
    const read = await Promise.race([reading.catch(() => {}), sleep(OUTAGE_PATIENCE_MS, undefined, { ref: false })]);
    const last = this.lastRead;
    const now = this.options.elapsed();
    if (read || !last || now - last.confirmedAt > LONGEST_GAP_MS) return reading;
    last.confirmedAt = now;
    return last.keys;
  }

  /** Keys are never removed, so once there is one the store need not be asked. */
  async hasAny(): Promise<boolean> {
    return Boolean(this.lastRead?.keys.byId.size) || (await this.current()).byId.size > 0;
  }

  /** The project of the key whose id this has, be it valid, revoked or cut short. It does not check the key. */
  projectNamedBy(secret: string): string | undefined {
    return this.lastRead?.keys.byId.get(secret.split('_')[1] ?? '')?.project;
  }

  /** Includes whatever another server has added up to now. */
  async fresh(): Promise<Keys> {
    if (this.options.shared) await sleep(RECHECK_MS);
    return this.current(RECHECK_MS / 2);
  }

  /** Undefined if it was to be the first key and is not. */
  async create(
    wanted: Pick<StoredKey, 'project' | 'role' | 'name'>,
    options?: { onlyFirst?: boolean },
  ): Promise<{ id: string; secret: string } | undefined> {
    const { project } = wanted;
    const twins = (await this.store.projects.listProjects()).filter(
      (name) => name.toLowerCase() === project.toLowerCase(),
    );
    // Their archive folders would be one on macOS and Windows.
    if (twins.length > 0 && !twins.includes(project))
      throw invalid(`There is a project ${twins[0]}, and names must differ in more than case. Use that, or another.`);
    const { id, secret } = mintKey();
    const added = await this.changing(this.store.keys.addKey({ ...wanted, id, hash: hashOf(secret) }, options));
    return added ? { id, secret } : undefined;
  }

  revoke(id: string): Promise<void> {
    return this.changing(this.store.keys.revokeKey(id));
  }

  /** A write that reports failure may still have been committed. */
  private changing<T>(write: Promise<T>): Promise<T> {
    return write.finally(() => {
      this.latest = undefined;
      if (this.lastRead) this.lastRead.confirmedAt = Number.NEGATIVE_INFINITY;
    });
  }

  /** Once a minute: in an outage, every request tries again. */
  private report(error: unknown): void {
    const now = this.options.elapsed();
    if (now - this.reportedAt < MINUTE) return;
    this.reportedAt = now;
    this.options.report(error);
  }

  private async read(): Promise<Keys> {
    try {
      const keys = await new Promise<StoredKey[]>((resolve, reject) => {
        const patience = setTimeout(() => reject(new Error('The store did not answer in time.')), READ_TIMEOUT_MS);
        this.store.keys
          .listKeys()
          .then(resolve, reject)
          .finally(() => clearTimeout(patience));
      });
      return { byId: new Map(keys.map((key) => [key.id, key])), byHash: new Map(keys.map((key) => [key.hash, key])) };
    } catch (error) {
      this.report(error);
      throw new TurnreelError('unavailable', 'The keys cannot be read from the store just now. Try again shortly.');
    }
  }
}
