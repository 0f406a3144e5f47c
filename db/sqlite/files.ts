import { statSync } from 'node:fs';
import { join } from 'node:path';

export const databasePath = (dataDir: string) => join(dataDir, 'turnreel.db');

export function databaseBytes(dataDir: string): number {
  const size = (suffix: string) => statSync(databasePath(dataDir) + suffix, { throwIfNoEntry: false })?.size ?? 0;
  return size('') + size('-wal');
}
