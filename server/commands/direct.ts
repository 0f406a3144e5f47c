import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Context } from '../../db/context.ts';
import { databasePath } from '../../db/sqlite/files.ts';
import type { StoreLocation } from '../../db/store.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { DEFAULT_POLICY } from '../../lib/sampling/policy.ts';

/* For the commands that work on a store's files and tables themselves, and not through a server. */

export const randomHex = () => randomBytes(16).toString('hex');

export const optionsFor = (location: StoreLocation) => ({ ...location, policy: DEFAULT_POLICY, maintains: false });

export function requireData({ dataDir, databaseUrl }: StoreLocation, otherwise = ''): void {
  if (databaseUrl !== undefined || existsSync(databasePath(dataDir))) return;
  throw new TurnreelError(
    'not_found',
    `There is no Turnreel database in ${dataDir}. Name another folder with --data.${otherwise}`,
  );
}

export async function closing<T>(opening: Promise<Context>, use: (context: Context) => Promise<T>): Promise<T> {
  const context = await opening;
  try {
    return await use(context);
  } finally {
    await context.backend.close();
  }
}

export function reportMissing(missing: string[]): void {
  for (const name of missing) console.error(`turnreel: ${name} is missing or cut short, so it was left out.`);
  if (missing.length === 0) return;
  console.error('turnreel: "turnreel doctor" names the sessions that these files held.');
  process.exitCode = 1;
}
