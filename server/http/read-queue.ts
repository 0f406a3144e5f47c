import { TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';

/** gRPC shows a message only once it is whole and decompressed, so memory is bounded by reading few at a time. */
export class ReadQueue {
  private readonly waiting: (() => void)[] = [];

  constructor(
    private free = 4,
    private readonly patienceMs = 30 * SECOND,
  ) {}

  async run<T>(read: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    let timer: NodeJS.Timeout | undefined;
    const stalled = new Promise<never>((_, reject) => {
      const message = `The message did not arrive within ${this.patienceMs / SECOND} s. Send it again.`;
      timer = setTimeout(() => reject(new TurnreelError('unavailable', message)), this.patienceMs);
    });
    try {
      return await Promise.race([read(), stalled]);
    } finally {
      clearTimeout(timer);
      const next = this.waiting.shift();
      if (next) next();
      else this.free++;
    }
  }
}
