import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalid } from '../../lib/errors.ts';
import type { Context } from '../context.ts';
import { getSetting, setSetting } from '../settings.ts';
import { select } from '../sql/db.ts';
import { segments } from '../sql/tables.ts';
import type { StoreLocation } from '../store.ts';
import { folderArchive } from './folder.ts';
import { createFolderArchive, mountedArchive } from './mounted.ts';
import { type Archive, isMissing } from './segment.ts';

const FOLDER_URL = /^file:\/\/(localhost)?\//;

async function archiveAt(url: string): Promise<Archive> {
  if (url.startsWith('s3://')) return (await import('./s3.ts')).s3Archive(url, process.env);
  if (FOLDER_URL.test(url)) return mountedArchive(fileURLToPath(url));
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

/** Makes the folder of a `file://` archive that the store has never used. At any later start, a missing one is an outage. */
export async function prepareArchive({ db, backend, options: { archiveUrl } }: Context): Promise<void> {
  if (!archiveUrl || !FOLDER_URL.test(archiveUrl) || (await getSetting(db, 'archiveFolder')) === archiveUrl) return;
  const isElsewhere = backend.shared || (await getSetting(db, 'archiveElsewhere'));
  const hasFiles = isElsewhere && (await db.first(select().from(segments).limit(1)));
  if (!hasFiles) await createFolderArchive(fileURLToPath(archiveUrl));
  await setSetting(db, 'archiveFolder', archiveUrl);
}
