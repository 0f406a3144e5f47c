import { access, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { folderArchive, isSegment } from './folder.ts';
import { type Archive, isMissing } from './segment.ts';

/*
 * A share that is not mounted looks like an empty or missing folder. So a folder counts as the archive only while it
 * holds the marker file, or segments.
 */

const MARKER = 'turnreel-archive.txt';
const MARKER_TEXT =
  'This folder is a Turnreel archive. Keep this file: it shows Turnreel that the folder is mounted.\n';

const mark = (root: string) => writeFile(join(root, MARKER), MARKER_TEXT, { mode: 0o600, flush: true });

/** Makes a folder into a new, empty archive. */
export async function createFolderArchive(root: string): Promise<void> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  await mark(root);
}

async function isMounted(root: string): Promise<boolean> {
  try {
    await access(join(root, MARKER));
    return true;
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const paths = await readdir(root, { recursive: true }).catch((error) =>
    isMissing(error) ? [] : Promise.reject(error),
  );
  if (!paths.some(isSegment)) return false;
  // The marker is added now, so that the folder is still known once its last segment is removed. On a read-only share
  // this fails harmlessly.
  await mark(root).catch(() => {});
  return true;
}

/** A folder that may go away and come back. While it is away, every call throws `unavailable`. */
export function mountedArchive(root: string): Archive {
  const folder = folderArchive(root, { makesRoot: false });
  const unusable = (error: unknown) =>
    new TurnreelError('unavailable', `The archive ${root} cannot be used: ${messageOf(error)}. Check that folder.`);

  async function requireMounted(): Promise<void> {
    if (await isMounted(root).catch((error) => Promise.reject(unusable(error)))) return;
    throw new TurnreelError(
      'unavailable',
      `The archive ${root} is missing or empty. Mount it, or correct --archive-url. To go on without its files, create the file ${join(root, MARKER)}.`,
    );
  }

  /** The marker is checked again, in case the share was unmounted during the call. */
  async function whileMounted<T>(work: () => Promise<T>): Promise<T> {
    await requireMounted();
    return work().finally(requireMounted);
  }

  return {
    write: (name, bytes) => whileMounted(() => folder.write(name, bytes)),
    remove: (name) => whileMounted(() => folder.remove(name)),
    list: () => whileMounted(folder.list),
    read: (...range) =>
      folder.read(...range).catch(async (error) => {
        await requireMounted();
        // A stale handle or a refusal says nothing about what the file holds.
        throw 'syscall' in error && !isMissing(error) ? unusable(error) : error;
      }),
  };
}
