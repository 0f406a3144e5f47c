import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOf } from './auth/secrets.ts';
import type { Config } from './config.ts';

/* A running server leaves its address and a token in the data folder, for commands given the same --data. */

type Place = Pick<Config, 'data' | 'databaseUrl'>;

export interface Entrance {
  url: string;
  token?: string;
}

interface Presence extends Entrance {
  pid: number;
  /** Hashed, since the URL may hold a password. */
  database?: string;
}

const fileIn = (dataDir: string) => join(dataDir, 'server.json');
const read = async (dataDir: string): Promise<Presence> => JSON.parse(await readFile(fileIn(dataDir), 'utf8'));

export async function announce({ data, databaseUrl }: Place, entrance: Entrance): Promise<() => Promise<void>> {
  const presence: Presence = { ...entrance, pid: process.pid, database: databaseUrl && hashOf(databaseUrl) };
  try {
    await mkdir(data, { recursive: true, mode: 0o700 });
    // A file left behind would keep its wider mode.
    await rm(fileIn(data), { force: true });
    await writeFile(fileIn(data), JSON.stringify(presence), { mode: 0o600, flag: 'wx' });
  } catch {
    // On a full disk the server must still start, to be read and cleaned up.
  }
  return async () => {
    // Servers on PostgreSQL may share a folder, and the file is then the latest one's.
    const latest = await read(data).catch(() => presence);
    if (latest.token === presence.token) await rm(fileIn(data), { force: true }).catch(() => {});
  };
}

export async function findRunningServer({ data, databaseUrl }: Place): Promise<Entrance | undefined> {
  try {
    const { url, token, pid, database } = await read(data);
    if (databaseUrl && database !== hashOf(databaseUrl)) return undefined;
    // Signal 0 only asks whether the process exists; a killed server leaves the file behind.
    process.kill(pid, 0);
    return (await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(10_000) })).ok ? { url, token } : undefined;
  } catch {
    return undefined;
  }
}
