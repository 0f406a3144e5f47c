import { TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { archiveBytes, waitingBytes } from '../sql/usage.ts';
import { diskOf } from '../sqlite/files.ts';

/** Past this much text that waits to be built, senders are asked to wait. */
const MAX_WAITING_BYTES = 512 * 1024 * 1024;
/** Building a byte of events takes up to about this many on disk, with the search index and SQLite's log. */
const GROWTH = 2;

const DISK_FULL = 'The disk is nearly full, so new events are refused. Free some space, or delete sessions.';
const LIMIT_REACHED =
  'The data folder has reached --max-disk, so new events are refused. Raise the limit, or delete sessions.';
const BEHIND = 'Events are arriving faster than they can be built into sessions. Send them again shortly.';

const ownArchiveBytes = async ({ db, options }: Context) => (options.archiveUrl === undefined ? archiveBytes(db) : 0);

/** The bytes that `--max-disk` limits: the database, and the archive if it lies in the data folder. */
export async function folderBytes(context: Context): Promise<number> {
  return (await context.backend.databaseBytes()) + (await ownArchiveBytes(context));
}

/** What ingest may still use of the data folder's disk. PostgreSQL does not tell how full its disk is. */
export function spareDiskBytes({ backend, options }: Context): number {
  if (backend.shared) return Number.POSITIVE_INFINITY;
  const { free, reserved } = diskOf(options.dataDir);
  return free - reserved;
}

/** Why new events are refused until someone makes room, if they are. */
export async function lackOfRoom(context: Context): Promise<string | undefined> {
  const { maxDisk } = context.policy;
  if (spareDiskBytes(context) < 0) return DISK_FULL;
  return maxDisk !== null && (await folderBytes(context)) > maxDisk ? LIMIT_REACHED : undefined;
}

/** Decides whether more events can be taken. Far from any limit, it asks the database next to nothing. */
export class Capacity {
  /** An upper bound on what this server has left waiting. It is counted anew only before a refusal. */
  private waiting = Number.POSITIVE_INFINITY;
  private archived = { bytes: 0, countedAt: Number.NEGATIVE_INFINITY };

  constructor(private readonly context: Context) {}

  /** Throws `unavailable` if there is no room for these bytes. */
  async take(bytes: number): Promise<void> {
    if (!(await this.fits(bytes))) {
      const lack = await lackOfRoom(this.context);
      if (lack) throw new TurnreelError('unavailable', lack);
      this.waiting = await waitingBytes(this.context.db);
      // With nothing waiting, any request is taken: a large one would otherwise be refused for ever.
      if (this.waiting > 0 && !(await this.fits(bytes))) throw new TurnreelError('unavailable', await this.cause());
    }
    this.waiting += bytes;
  }

  private async fits(bytes: number): Promise<boolean> {
    const spare = Math.min(spareDiskBytes(this.context), await this.belowLimit());
    return this.waiting <= MAX_WAITING_BYTES && GROWTH * (this.waiting + bytes) <= spare;
  }

  private async cause(): Promise<string> {
    if (this.waiting > MAX_WAITING_BYTES) return BEHIND;
    const bound = spareDiskBytes(this.context) < (await this.belowLimit()) ? 'the free disk space' : '--max-disk';
    return `The events that wait to be built may use up ${bound}. Send these again shortly.`;
  }

  private async belowLimit(): Promise<number> {
    const { backend, policy, now } = this.context;
    if (policy.maxDisk === null) return Number.POSITIVE_INFINITY;
    if (now() - this.archived.countedAt >= SECOND)
      this.archived = { bytes: await ownArchiveBytes(this.context), countedAt: now() };
    return policy.maxDisk - this.archived.bytes - (await backend.databaseBytes());
  }
}
