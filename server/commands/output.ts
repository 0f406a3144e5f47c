import { pipeline } from 'node:stream/promises';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import type { Screen } from '../../lib/render/screen.ts';
import { flag } from '../config.ts';

const NARROWEST_SCREEN = 30;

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
    // Ending an output that is a socket would end it for the rest of the calling script too.
    await pipeline(pieces, process.stdout, { end: false });
    return true;
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'EPIPE') return false;
    if (error instanceof TurnreelError) throw error;
    throw new TurnreelError('unavailable', `The output could not be written, and is incomplete: ${messageOf(error)}.`);
  }
}

export const printJson = (value: unknown) => print([`${escapeControls(JSON.stringify(value, null, 2))}\n`]);
