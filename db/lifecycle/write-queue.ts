import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import pRetry from 'p-retry';
import { TurnreelError } from '../../lib/errors.ts';
import { type Context, inTransaction } from '../context.ts';
import { Conflict, type Exclusively } from '../sql/backend.ts';

const MAX_ATTEMPTS = 10;

export type Transact = <T>(work: (context: Context) => Promise<T>) => Promise<T>;

/** This server's changes to sessions, one piece after another. Locks and `Change.verify` order them against other servers'. */
export class WriteQueue {
  private readonly oneAtATime = pLimit(1);
  isClosing = false;

  constructor(private readonly context: Context) {}

  readonly exclusively: Exclusively = (work) =>
    this.oneAtATime(async () => {
      // Calls from other threads get their turn between two pieces.
      await nextTurn();
      if (this.isClosing)
        throw new TurnreelError('unavailable', 'Turnreel is shutting down. Try again once it is back.');
      return work();
    });

  readonly transact: Transact = (work) => this.exclusively(() => inTransaction(this.context, work));

  /** For work that reads first and saves last: it is done again for as long as another server comes between. */
  untilSaved<T>(work: () => Promise<T>): Promise<T> {
    const shouldRetry = ({ error }: { error: Error }) => error instanceof Conflict;
    return pRetry(() => this.exclusively(work), { retries: MAX_ATTEMPTS - 1, minTimeout: 0, shouldRetry });
  }

  /** Resolves once the piece in hand is done. Later ones are refused. */
  finish(): Promise<void> {
    this.isClosing = true;
    return this.oneAtATime(() => {});
  }
}
