import { statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Outage } from '../sql/backend.ts';

const RESERVED_BYTES = 256 * 1024 * 1024;

export class DiskFull extends Outage {
  constructor() {
    super('The disk is full. Free some space, then try again.');
  }
}

export const unlessDiskFull = (error: unknown) => (error instanceof DiskFull ? undefined : Promise.reject(error));

export const databasePath = (dataDir: string) => join(dataDir, 'turnreel.db');

export function databaseBytes(dataDir: string): number {
  const size = (suffix: string) => statSync(databasePath(dataDir) + suffix, { throwIfNoEntry: false })?.size ?? 0;
  return size('') + size('-wal');
}

/** Deleting writes before it frees, so ingest leaves `reserved` bytes of the disk free: a quarter of a small one. */
export function diskOf(dataDir: string): { free: number; reserved: number } {
  const { bavail, blocks, bsize } = statfsSync(dataDir);
  // Some network file systems report no size.
  if (blocks === 0) return { free: Number.POSITIVE_INFINITY, reserved: RESERVED_BYTES };
  return { free: bavail * bsize, reserved: Math.min(RESERVED_BYTES, (blocks * bsize) / 4) };
}
