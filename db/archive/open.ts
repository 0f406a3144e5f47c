import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalid } from '../../lib/errors.ts';
import type { StoreLocation } from '../store.ts';
import { folderArchive } from './folder.ts';
import { type Archive, isMissing } from './segment.ts';

export async function archiveAt(url: string): Promise<Archive> {
  if (url.startsWith('s3://')) return (await import('./s3.ts')).s3Archive(url, process.env);
  if (/^file:\/\/(localhost)?\//.test(url)) return folderArchive(fileURLToPath(url));
  throw invalid('--archive-url takes s3://bucket/prefix, or file:///path with the full path of a folder.');
}

/** Segments written before `--archive-url` was set stay readable where they are. */
function withEarlier(archive: Archive, earlier: Archive): Archive {
  return {
    write: archive.write,
    read: (...range) =>
      earlier.read(...range).catch((error) => (isMissing(error) ? archive.read(...range) : Promise.reject(error))),
    async remove(name) {
      await earlier.remove(name);
      await archive.remove(name);
    },
    async list() {
      const all = [...(await archive.list()), ...(await earlier.list())];
      return [...new Map(all.map((file) => [file.name, file])).values()];
    },
  };
}

export async function openArchive({ dataDir, databaseUrl, archiveUrl }: StoreLocation): Promise<Archive | undefined> {
  // One server's own folder is of no use to the others on a shared database.
  const own = databaseUrl === undefined ? folderArchive(join(dataDir, 'archive')) : undefined;
  const named = archiveUrl === undefined ? undefined : await archiveAt(archiveUrl);
  return named && own ? withEarlier(named, own) : (named ?? own);
}
