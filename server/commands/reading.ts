import { existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Status } from '../../lib/api/figures.ts';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import type { Screen } from '../../lib/render/screen.ts';
import { flag } from '../config.ts';
import { type Connection, connect, findServer, type Target, withConnection } from './connection.ts';

/* What the commands that only read have in common. */

const BACKLOG_CHECKS = 20;
const NARROWEST_SCREEN = 30;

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

export const jsonFlag = (description: string) => flag('--json', description);

export function currentScreen(): Screen {
  const { isTTY, columns } = process.stdout;
  const width = Number(process.env.COLUMNS) || (isTTY ? columns || 80 : Infinity);
  const colour = Boolean(isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return { width: Math.max(width, NARROWEST_SCREEN), colour };
}

/** Writes no faster than the output is read. Resolves to false if the reader left early, as `head` does. */
export async function print(pieces: Iterable<string> | AsyncIterable<string | Uint8Array>): Promise<boolean> {
  try {
    await pipeline(pieces, process.stdout);
    return true;
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'EPIPE') return false;
    if (error instanceof TurnreelError) throw error;
    throw new TurnreelError('unavailable', `The output could not be written, and is incomplete: ${messageOf(error)}.`);
  }
}

export const printJson = (value: unknown) => print([`${escapeControls(JSON.stringify(value, null, 2))}\n`]);
