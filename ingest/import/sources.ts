import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { compareText } from '../../lib/text.ts';
import { isGzip } from '../json-items.ts';
import { type Bytes, withWholeMark } from './values.ts';

export interface Source {
  name: string;
  /** Found in a folder, rather than named by the user. */
  found: boolean;
  size?: number;
  open(): Bytes;
}

export function damagedGzip(error: unknown): TurnreelError {
  if ((error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR')
    return invalid('The gzip file is cut off before its end. Copy or download it again, and import the whole file.');
  return invalid(`The gzip file is damaged (${messageOf(error)}). Use a whole copy.`);
}

function unreadable(error: unknown): TurnreelError {
  if (error instanceof TurnreelError) return error;
  const code = String((error as NodeJS.ErrnoException).code);
  if (code === 'ENOENT') return invalid('There is no such file or folder. Check the path.');
  if (code.startsWith('Z_')) return damagedGzip(error);
  return invalid(`It cannot be read: ${messageOf(error)}.`);
}

/** The file at `path`, or those beneath it in order of name. Hidden entries and links to folders are passed over. */
export async function* sourcesAt(path: string, found = false): AsyncGenerator<Source> {
  try {
    const stats = await stat(path);
    if (!stats.isDirectory()) {
      if (stats.isFile() || !found) yield { name: path, found, size: stats.size, open: () => createReadStream(path) };
      return;
    }
    const entries = (await readdir(path, { withFileTypes: true })).sort((a, b) => compareText(a.name, b.name));
    for (const entry of entries) {
      const inner = join(path, entry.name);
      const linksFolder = entry.isSymbolicLink() && (await stat(inner).catch(() => undefined))?.isDirectory();
      if (!entry.name.startsWith('.') && !linksFolder) yield* sourcesAt(inner, true);
    }
  } catch (error) {
    const open = () => {
      throw error;
    };
    yield { name: path, found, open };
  }
}

/** The source's bytes, gunzipped if need be. `onRead` hears how many have been read as they are stored. */
export async function* contentOf(source: Source, onRead: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  async function* counted(): AsyncGenerator<Uint8Array> {
    let total = 0;
    for await (const chunk of source.open()) {
      total += chunk.length;
      onRead(total);
      yield chunk;
    }
  }
  const chunks = withWholeMark(counted());
  try {
    const { value: first } = await chunks.next();
    if (!first) return;
    const all = async function* () {
      yield first;
      yield* chunks;
    };
    // A failure of either stream reaches the reader of the last one.
    yield* isGzip(first) ? pipeline(Readable.from(all()), createGunzip({ chunkSize: 65536 }), () => {}) : all();
  } catch (error) {
    throw unreadable(error);
  } finally {
    await chunks.return(undefined);
  }
}
