import { TurnreelError } from '../../lib/errors.ts';

const MOST_ATTEMPTS = 100;

/** A stored row that several servers change without losing each other's changes. */
export class SharedRow<Row> {
  /** `save` resolves to false if someone else has changed the row since it was read. */
  constructor(
    readonly read: () => Promise<Row>,
    private readonly save: (row: NonNullable<Row>) => Promise<boolean>,
  ) {}

  /** `edit` changes a copy in place, and runs again if someone else came first. Writes nothing if it changed nothing. */
  async change(edit: (row: NonNullable<Row>) => void): Promise<Row> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const row = await this.read();
      if (!row) return row;
      const before = JSON.stringify(row);
      edit(row);
      if (JSON.stringify(row) === before || (await this.save(row))) return row;
    }
    throw new TurnreelError('unavailable', 'Too many changes are being made at once. Try again shortly.');
  }
}
