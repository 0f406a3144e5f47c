import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../lib/api/figures.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { type Connection, connect, findServer, type Target, withConnection } from './connection.ts';

/* What the commands that only read have in common. */

const BACKLOG_CHECKS = 20;

/** What was sent a moment ago should show, but a server that others keep busy may never have an empty backlog. */
async function awaitBacklog(api: Connection): Promise<void> {
  for (let check = 0; check < BACKLOG_CHECKS; check++) {
    if ((await api.json<Status>('GET', '/api/status')).backlog === 0) return;
    await sleep(100);
  }
  console.error('Some events are still being indexed, and may not show yet.');
}

/** As `withConnection`, but it leaves a folder without data as it is. */
export async function withStored<T>(target: Target, use: (api: Connection) => Promise<T>): Promise<T> {
  const running = await findServer(target);
  if (running) return use(connect(running, target));
  const { databasePath } = await import('../../db/sqlite/files.ts');
  if (!target.databaseUrl && !existsSync(databasePath(target.data))) {
    throw new TurnreelError(
      'not_found',
      `There is no Turnreel data in ${target.data}. Name another folder with --data, or record some: "turnreel demo" loads samples.`,
    );
  }
  return withConnection(target, use);
}

export function withReading<T>(target: Target, use: (api: Connection) => Promise<T>): Promise<T> {
  return withStored(target, async (api) => {
    await awaitBacklog(api);
    return use(api);
  });
}

/** The words of a query, for a command that lets unknown options through so that `-tool:search` is a query. */
export function queryOf(words: string[]): string {
  const mistyped = words.find((word) => /^--\w/.test(word));
  if (mistyped) throw invalid(`Unknown option ${mistyped}. --help lists the options.`);
  return words.filter((word) => word !== '--').join(' ');
}
