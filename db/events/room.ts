import { TurnreelError } from '../../lib/errors.ts';
import type { Context } from '../context.ts';
import { archiveBytes, waitingBytes } from '../sql/usage.ts';

/** Past this much text that waits to be built, senders are asked to wait. */
const MAX_WAITING_BYTES = 512 * 1024 * 1024;

/** The bytes that `--max-disk` limits: the database, and the archive if it lies in the data folder. */
export async function folderBytes({ db, backend, options }: Context): Promise<number> {
  return (await backend.databaseBytes()) + (options.archiveUrl === undefined ? await archiveBytes(db) : 0);
}

/** Decides whether more events can be taken. */
export class Room {
  /** An upper bound on what this server has left waiting. It is counted anew only when it passes the limit. */
  private waiting = Number.POSITIVE_INFINITY;

  constructor(private readonly context: Context) {}

  /** Throws `unavailable` if there is no room for these bytes. */
  async take(bytes: number): Promise<void> {
    const { db, policy } = this.context;
    if (policy.maxDisk !== null && (await folderBytes(this.context)) > policy.maxDisk)
      throw new TurnreelError(
        'unavailable',
        'The data folder has reached --max-disk. Raise the limit, or delete sessions.',
      );
    if (this.waiting > MAX_WAITING_BYTES) this.waiting = await waitingBytes(db);
    if (this.waiting > MAX_WAITING_BYTES)
      throw new TurnreelError(
        'unavailable',
        'Events are arriving faster than they can be built into sessions. Send them again shortly.',
      );
    this.waiting += bytes;
  }
}
