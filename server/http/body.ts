import { createUnzip } from 'node:zlib';
import { damagedGzip } from '../../ingest/import/sources.ts';
import { decodeText, encodingOf, isGzip } from '../../ingest/json-items.ts';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { hasTooManyValues, MAX_VALUES, tooMany } from '../../lib/limits.ts';
import { excerpt } from '../../lib/text.ts';
import { SECOND } from '../../lib/units.ts';
import type { RequestContext } from './app-types.ts';

export const MAX_BODY_BYTES = 64 * 1024 * 1024;
/** Bodies being read or stored, together. Past this, senders are asked to wait. */
const MAX_IN_FLIGHT_BYTES = 2 * MAX_BODY_BYTES;
/** Bodies of an exporter's usual size have room of their own, so that a few huge ones cannot shut them out. */
const SMALL_BODY_BYTES = 4 * 1024 * 1024;
const STALL_MS = 30 * SECOND;

let inFlightBytes = 0;

/** One body's share of the bytes in flight. */
class Hold {
  private bytes = 0;

  growTo(bytes: number): void {
    if (bytes > MAX_BODY_BYTES) throw tooLarge();
    const more = bytes - this.bytes;
    if (more <= 0) return;
    if (inFlightBytes + more > MAX_IN_FLIGHT_BYTES + (bytes <= SMALL_BODY_BYTES ? MAX_BODY_BYTES : 0)) {
      throw new TurnreelError('unavailable', 'Too much is being sent at once. Send it again shortly.');
    }
    inFlightBytes += more;
    this.bytes = bytes;
  }

  release(): void {
    inFlightBytes -= this.bytes;
    this.bytes = 0;
  }
}

/** Counts a body that came another way, such as gRPC, among the bytes in flight. */
export async function whileHolding<T>(bytes: number, work: () => Promise<T>): Promise<T> {
  const hold = new Hold();
  hold.growTo(bytes);
  try {
    return await work();
  } finally {
    hold.release();
  }
}

const tooLarge = () =>
  new TurnreelError('too_large', 'The body is over 64 MiB, after decompression. Send smaller batches.');

async function gather(source: AsyncIterable<Buffer>, onGrowth: (bytes: number) => void): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of source) {
    bytes += chunk.length;
    onGrowth(bytes);
    chunks.push(chunk);
  }
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

async function decompress(raw: Buffer, encoding: string, onGrowth: (bytes: number) => void): Promise<Buffer> {
  if (!['identity', 'gzip', 'x-gzip', 'deflate'].includes(encoding)) {
    throw new TurnreelError(
      'unsupported',
      `Content-Encoding ${excerpt(encoding, 30)} is not supported. Use gzip, or none.`,
    );
  }
  if (raw.length === 0 || (encoding === 'identity' && !isGzip(raw))) return raw;
  try {
    const chunkSize = Math.min(256 * 1024, 1024 + raw.length * 16);
    return await gather(createUnzip({ chunkSize }).end(raw), onGrowth);
  } catch (error) {
    if (error instanceof TurnreelError) throw error;
    // With no Content-Encoding, it is a file that someone compressed earlier.
    if (encoding === 'identity') throw damagedGzip(error);
    throw invalid(
      `The body cannot be decompressed: ${messageOf(error)}. Check that it is whole, and that Content-Encoding matches it.`,
    );
  }
}

/** The bytes as they were sent. A sender that falls silent is told so, and its connection is closed. */
function receive(c: RequestContext, stallMs: number, onGrowth: (bytes: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const silence = setTimeout(() => {
      c.env.outgoing.shouldKeepAlive = false;
      reject(new TurnreelError('unavailable', `The body stopped arriving for ${stallMs / SECOND} s. Send it again.`));
    }, stallMs);
    gather(c.env.incoming.iterator({ destroyOnReturn: false }), (bytes) => {
      silence.refresh();
      onGrowth(bytes);
    })
      .then(resolve, reject)
      .finally(() => clearTimeout(silence));
  });
}

/** The request's body, decompressed. */
export async function readBody(c: RequestContext, stallMs = STALL_MS): Promise<Buffer> {
  const { incoming, outgoing } = c.env;
  if (Number(incoming.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
  const hold = new Hold();
  const onGrowth = (bytes: number) => {
    if (outgoing.closed) throw invalid('The connection closed before the body was read.');
    hold.growTo(bytes);
  };
  outgoing.once('close', () => hold.release());
  try {
    const encoding = incoming.headers['content-encoding']?.trim().toLowerCase() || 'identity';
    const body = await decompress(await receive(c, stallMs, onGrowth), encoding, onGrowth);
    c.set('bodyBytes', body.length);
    return body;
  } catch (error) {
    // At once, so that of several large bodies one gets through.
    hold.release();
    throw error;
  }
}

/** Refuses JSON or NDJSON that would take many times its size in memory. */
export function checkJsonSize(body: Buffer): Buffer {
  const utf8 = body.length <= MAX_VALUES || encodingOf(body) === 'utf-8' ? body : Buffer.from(decodeText(body));
  if (hasTooManyValues(utf8)) throw tooMany(MAX_VALUES, 'JSON values or lines');
  return body;
}

export const readJsonBody = async (c: RequestContext) => checkJsonSize(await readBody(c));
