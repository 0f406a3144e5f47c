import { type FileHandle, mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { invalid, messageOf } from '../../lib/errors.ts';
import { type Archive, isMissing } from './segment.ts';

async function withFile<T>(path: string, flags: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path, flags, 0o600);
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

const unfinished = (path: string) => `${path}.partial`;

export const isSegment = (path: string) => path.endsWith('.gz');

export function folderArchive(root: string, { makesRoot = true } = {}): Archive {
  return {
    async write(name, bytes) {
      const path = join(root, name);
      await mkdir(dirname(path), { recursive: makesRoot, mode: 0o700 }).catch((error) => {
        if (error.code !== 'EEXIST') throw error;
      });
      await withFile(unfinished(path), 'w', async (file) => {
        await file.writeFile(bytes);
        await file.sync();
      }).catch(async (error) => {
        // On a full disk, what was written would use up the last of the room.
        await rm(unfinished(path), { force: true });
        throw error;
      });
      await rename(unfinished(path), path);
      // Windows cannot sync a folder, and journals the rename itself.
      if (process.platform === 'win32') return;
      for (const folder of [dirname(path), root, dirname(root)]) await withFile(folder, 'r', (handle) => handle.sync());
    },

    read(name, offset, length) {
      return withFile(join(root, name), 'r', async (file) => {
        const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
        if (bytesRead < length) throw new Error('the file is shorter than when it was written');
        return buffer;
      });
    },

    async remove(name) {
      for (const path of [join(root, name), unfinished(join(root, name))]) await rm(path, { force: true });
    },

    async list() {
      const paths = await readdir(root, { recursive: true }).catch((error) =>
        isMissing(error)
          ? []
          : Promise.reject(invalid(`Cannot list the archive ${root}: ${messageOf(error)}. Check that folder.`)),
      );
      const files = [];
      for (const path of paths.filter(isSegment).sort()) {
        files.push({ name: path.replaceAll(sep, '/'), bytes: (await stat(join(root, path))).size });
      }
      return files;
    },
  };
}
