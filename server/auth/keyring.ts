import { setTimeout as sleep } from 'node:timers/promises';
import type { Store, StoredKey } from '../../db/store.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';
import { hashOf, mintKey } from './secrets.ts';

/** How long another server's revocation may go unseen. */
const MAX_AGE_MS = SECOND;
/** Unknown keys cause at most one read of the store in this time. */
const RECHECK_MS = 50;
/** Under the 10 s after which exporters give up, so that they hear 503 and send again. */
const READ_TIMEOUT_MS = 8 * SECOND;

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
      keys.catch(() => {
        if (this.latest?.keys === keys) this.latest = undefined;
      });
    }
    return this.latest.keys;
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
    const twins = (await this.store.listProjects()).filter((name) => name.toLowerCase() === project.toLowerCase());
    // Their archive folders would be one on macOS and Windows.
    if (twins.length > 0 && !twins.includes(project))
      throw invalid(`There is a project ${twins[0]}, and names must differ in more than case. Use that, or another.`);
    const { id, secret } = mintKey();
    const added = await this.changing(this.store.addKey({ ...wanted, id, hash: hashOf(secret) }, options));
    return added ? { id, secret } : undefined;
  }

  revoke(id: string): Promise<void> {
    return this.changing(this.store.revokeKey(id));
  }

  /** A write that reports failure may still have been committed. */
  private changing<T>(write: Promise<T>): Promise<T> {
    return write.finally(() => {
      this.latest = undefined;
    });
  }

  private async read(): Promise<Keys> {
    try {
      const keys = await new Promise<StoredKey[]>((resolve, reject) => {
        const patience = setTimeout(() => reject(new Error('The store did not answer in time.')), READ_TIMEOUT_MS);
        this.store
          .listKeys()
          .then(resolve, reject)
          .finally(() => clearTimeout(patience));
      });
      return { byId: new Map(keys.map((key) => [key.id, key])), byHash: new Map(keys.map((key) => [key.hash, key])) };
    } catch (error) {
      this.options.report(error);
      throw new TurnreelError('unavailable', 'The keys cannot be read from the store just now. Try again shortly.');
    }
  }
}
