import { inflateRawSync } from 'node:zlib';
import { TurnreelError } from '../../lib/errors.ts';
import { decodeMember, type SegmentHeader } from './segment.ts';

/** A gzip member as Turnreel writes it: deflate, with no name or comment. */
const MAGIC = Buffer.from([0x1f, 0x8b, 0x08, 0x00]);
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;

export interface FoundMember {
  header: SegmentHeader;
  packed: string;
  offset: number;
  length: number;
}

/** zlib's gunzip runs on into the next member, so the raw stream is measured instead. */
function lengthAt(segment: Buffer, offset: number): number {
  const inflated: unknown = inflateRawSync(segment.subarray(offset + HEADER_BYTES), { info: true });
  return HEADER_BYTES + (inflated as { engine: { bytesWritten: number } }).engine.bytesWritten + TRAILER_BYTES;
}

/** Every member of a segment that can be read, with no index to say where they are. Damage loses only what it touches. */
export async function* membersIn(segment: Buffer): AsyncGenerator<FoundMember> {
  for (let offset = segment.indexOf(MAGIC); offset >= 0; ) {
    let found: FoundMember | undefined;
    try {
      const length = lengthAt(segment, offset);
      found = { ...(await decodeMember(segment.subarray(offset, offset + length))), offset, length };
    } catch (error) {
      if (error instanceof TurnreelError) throw error;
    }
    if (found) yield found;
    offset = segment.indexOf(MAGIC, offset + (found?.length ?? 1));
  }
}
