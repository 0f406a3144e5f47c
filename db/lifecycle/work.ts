import { setImmediate as nextTurn } from 'node:timers/promises';
import { TurnreelError } from '../../lib/errors.ts';
import { type Context, inTransaction } from '../context.ts';
import { Queue } from '../queue.ts';
import type { Exclusively } from '../sql/backend.ts';

export type Transact = <T>(work: (context: Context) => Promise<T>) => Promise<T>;

/** This server's changes to sessions, one piece after another. Row locks order them against other servers'. */
export class Work {
  private readonly queue = new Queue();
  private closing = false;

  constructor(private readonly context: Context) {}

  readonly exclusively: Exclusively = (work) =>
    this.queue.run(async () => {
      // Acknowledgements get their turn between two pieces.
      await nextTurn();
      if (this.closing) throw new TurnreelError('unavailable', 'Turnreel is shutting down. Try again once it is back.');
      return work();
    });

  readonly transact: Transact = (work) => this.exclusively(() => inTransaction(this.context, work));

  /** Resolves once the piece in hand is done. Later ones are refused. */
  finish(): Promise<void> {
    this.closing = true;
    return this.queue.run(() => {});
  }
}
