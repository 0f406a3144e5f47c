import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Outage } from '../sql/backend.ts';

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
