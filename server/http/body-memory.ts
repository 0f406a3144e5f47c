import type { Readable } from 'node:stream';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';

export const MAX_BODY_BYTES = 64 * 1024 * 1024;
/** Bodies being read or stored, together. Past this, senders are asked to wait. */
const MAX_HELD_BYTES = 2 * MAX_BODY_BYTES;
/** Bodies of an exporter's usual size have room of their own, so that a few huge ones cannot shut them out. */
const SMALL_BODY_BYTES = 4 * 1024 * 1024;

/** The least rate: a body must grow by a step within `STALL_MS`, and within `CROWDED_MS` when others need its room. */
const STEP_BYTES = 64 * 1024;
const STALL_MS = 30 * SECOND;
const CROWDED_MS = SECOND;

export const tooLarge = () =>
  new TurnreelError('too_large', 'The body is over 64 MiB, after decompression. Send smaller batches.');
const crowded = () => new TurnreelError('unavailable', 'Too much is being sent at once. Send it again shortly.');
const brokenOff = () => invalid('The connection closed before the body was read.');

export class TooSlow extends TurnreelError {
  constructor(withinMs: number) {
    super('unavailable', `The body arrived too slowly: under 64 KiB in ${withinMs / SECOND} s. Send it again.`);
  }
}

let heldBytes = 0;
/** The bodies that have begun to arrive, each with the time of its latest step, oldest first. */
const arriving = new Map<BodyMemory, number>();

/** One body's share of the memory that all bodies have, over HTTP and gRPC. It grows as the bytes arrive. */
export class BodyMemory {
  private bytes = 0;
  private stopReading: ((error: Error) => void) | undefined;

  constructor(private readonly stallMs = STALL_MS) {}

  /** False if there is no room, even without the bodies that arrive slowly. */
  growTo(bytes: number): boolean {
    const more = bytes - this.bytes;
    if (more <= 0) return true;
    const limit = MAX_HELD_BYTES + (bytes <= SMALL_BODY_BYTES ? MAX_BODY_BYTES : 0);
    for (const [other, steppedAt] of arriving) {
      if (heldBytes + more <= limit || performance.now() - steppedAt < CROWDED_MS) break;
      if (other !== this) other.release(new TooSlow(CROWDED_MS));
    }
    if (heldBytes + more > limit) return false;
    heldBytes += more;
    this.bytes = bytes;
    return true;
  }

  /** A read that is under way fails, with `error` if there is one. */
  release(error?: Error): void {
    this.stopReading?.(error ?? brokenOff());
    heldBytes -= this.bytes;
    this.bytes = 0;
  }

  /** All of `source`. Where there is no room, it waits until the slow bodies have shown themselves, and asks again. */
  read(source: Readable, maxBytes = MAX_BODY_BYTES): Promise<Buffer> {
    if (source.destroyed) return Promise.reject(brokenOff());
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      let nextStep = 0;
      let waiting: NodeJS.Timeout | undefined;
      const stall = setTimeout(() => this.release(new TooSlow(this.stallMs)), this.stallMs);
      const stop = () => {
        clearTimeout(stall);
        clearTimeout(waiting);
        arriving.delete(this);
        this.stopReading = undefined;
        source.off('data', take).off('end', finish);
        // The source keeps the listener for errors, and so would keep the chunks.
        return chunks.splice(0);
      };
      const finish = () => {
        if (waiting) return;
        const all = stop();
        resolve(all.length === 1 && all[0] ? all[0] : Buffer.concat(all, bytes));
      };
      const askAgain = () => {
        waiting = undefined;
        if (!this.growTo(bytes)) return this.release(crowded());
        step();
        if (source.readableEnded) finish();
        else source.resume();
      };
      const step = () => {
        nextStep = bytes + STEP_BYTES;
        stall.refresh();
        arriving.delete(this);
        arriving.set(this, performance.now());
      };
      const take = (chunk: Buffer) => {
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > maxBytes) return this.release(tooLarge());
        if (bytes >= nextStep) step();
        if (this.growTo(bytes)) return;
        source.pause();
        waiting = setTimeout(askAgain, 1.1 * CROWDED_MS);
      };
      this.stopReading = (error) => {
        stop();
        reject(error);
      };
      source.on('data', take).on('end', finish);
      source.on('error', (error) => this.stopReading && this.release(error));
    });
  }
}
