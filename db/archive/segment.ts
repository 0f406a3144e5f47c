import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { TurnreelError } from '../../lib/errors.ts';
import type { KeepReason } from '../../lib/vocabulary.ts';

export const SEGMENT_FORMAT = 'turnreel-segment';
export const SEGMENT_VERSION = 1;

export interface SegmentHeader {
  format: typeof SEGMENT_FORMAT;
  version: number;
  project: string;
  session: string;
  /** What its events do not say, for rebuilding a lost database. Older segments lack it. */
  standing?: { firstEventAt: number; lastEventAt: number; keptFor: KeepReason[] };
}

/** Where segments live. A segment is gzip members one after another, a session each. */
export interface Archive {
  /** Resolves once the whole file is synced under its final name. */
  write(name: string, bytes: Buffer): Promise<void>;
  read(name: string, offset: number, length: number): Promise<Buffer>;
  /** Removing a segment that is not there is no error. */
  remove(name: string): Promise<void>;
  list(): Promise<{ name: string; bytes: number }[]>;
}

/** What `read` throws for a segment that is not there. */
export const isMissing = (error: unknown) => error instanceof Error && 'code' in error && error.code === 'ENOENT';

/** Undefined for a segment that is missing or cut short. An archive that is down is still an error. */
export function readIfWhole(archive: Archive, name: string, bytes: number): Promise<Buffer | undefined> {
  return archive.read(name, 0, bytes).catch((error) => {
    if (error instanceof TurnreelError) throw error;
    return undefined;
  });
}

export function encodeMember(about: Omit<SegmentHeader, 'format' | 'version'>, packed: string): Promise<Buffer> {
  const header: SegmentHeader = { format: SEGMENT_FORMAT, version: SEGMENT_VERSION, ...about };
  return promisify(gzip)(`${JSON.stringify(header)}\n${packed}`, { level: 9 });
}

export async function decodeMember(member: Buffer): Promise<{ header: SegmentHeader; packed: string }> {
  const text = (await promisify(gunzip)(member)).toString();
  const headerEnd = text.indexOf('\n');
  const header: SegmentHeader = JSON.parse(text.slice(0, headerEnd));
  if (header.format !== SEGMENT_FORMAT) throw new Error('it is not a Turnreel segment');
  if (header.version > SEGMENT_VERSION) {
    const versions = `format ${header.version}, and this one reads up to ${SEGMENT_VERSION}`;
    throw new TurnreelError('conflict', `A newer Turnreel wrote this segment (${versions}). Upgrade Turnreel.`);
  }
  return { header, packed: text.slice(headerEnd + 1) };
}
