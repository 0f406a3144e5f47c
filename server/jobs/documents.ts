import type { Store } from '../../db/store.ts';
import { TurnreelError } from '../../lib/errors.ts';

const MOST_ATTEMPTS = 100;

/** A stored JSON value that several servers change without losing each other's changes. */
export class SharedDocument<T> {
  /** `parse` gets null while nothing is stored. */
  constructor(
    private readonly store: Store,
    private readonly project: string,
    private readonly name: string,
    private readonly parse: (stored: unknown) => T,
  ) {}

  async read(): Promise<T> {
    return this.parse(await this.store.jobs.getDocument(this.project, this.name));
  }

  /** `edit` changes a copy in place, and runs again if someone else came first. Writes nothing if it changed nothing. */
  async change(edit: (value: T) => void): Promise<T> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const stored = await this.store.jobs.getDocument(this.project, this.name);
      const value = this.parse(structuredClone(stored));
      const before = JSON.stringify(value);
      edit(value);
      if (JSON.stringify(value) === before) return value;
      if (await this.store.jobs.swapDocument(this.project, this.name, stored, value)) return value;
    }
    throw new TurnreelError('unavailable', 'Too many changes are being made at once. Try again shortly.');
  }
}
