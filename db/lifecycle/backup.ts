import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { invalid, messageOf, TurnreelError } from '../../lib/errors.ts';
import { folderArchive } from '../archive/folder.ts';
import { openArchive } from '../archive/open.ts';
import { type Archive, readIfWhole } from '../archive/segment.ts';
import { openForReading } from '../sqlite/connection.ts';
import { databasePath } from '../sqlite/files.ts';
import type { StoreLocation } from '../store.ts';

const MAX_ATTEMPTS = 5;
const SEGMENTS_IN_USE = 'select name, bytes from segments where key in (select segment_key from sessions)';

export interface BackupReport {
  sessions: number;
  segments: number;
  /** Segments that the store itself cannot read. */
  missing: string[];
}

type SegmentFile = { name: string; bytes: number };

/** The database gets its real name last, so an unfinished backup cannot pass for a store. */
const unfinishedIn = (folder: string) => `${databasePath(folder)}.partial`;

async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const names = (await readdir(folder)).filter((name) => name !== 'lost+found');
  const resumed = names.includes('turnreel.db.partial') && !names.includes('turnreel.db');
  if (names.length > 0 && !resumed) throw invalid(`${folder} is not empty. Name a new folder for each backup.`);
}

/** Returns those that could not be read. */
async function copySegments(from: Archive, to: Archive, wanted: SegmentFile[]): Promise<string[]> {
  const present = new Map((await to.list()).map(({ name, bytes }) => [name, bytes]));
  const missing: string[] = [];
  for (const { name, bytes } of wanted.filter((file) => present.get(file.name) !== file.bytes)) {
    const content = await readIfWhole(from, name, bytes);
    if (content) await to.write(name, content);
    else missing.push(name);
  }
  return missing;
}

/** One read transaction, so it sees one moment of a running store. Free pages, and so deleted text, stay behind. */
async function snapshot(source: Database.Database, path: string) {
  await rm(path, { force: true });
  await (await open(path, 'w', 0o600)).close();
  source.prepare('vacuum into ?').run(path);
  const copy = new Database(path);
  try {
    // The copy is a store of its own, with all its segments beside it.
    copy.exec("delete from settings where name = 'archiveElsewhere'");
    const verdict = copy.pragma('quick_check', { simple: true });
    if (verdict !== 'ok') throw new Error(`the copy is damaged (${verdict})`);
    const sessions = Number(copy.prepare('select count(*) from sessions where listed').pluck().get());
    return { sessions, files: copy.prepare<[], SegmentFile>(SEGMENTS_IN_USE).all() };
  } finally {
    copy.close();
  }
}

async function sync(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}

async function copyStore(source: Database.Database, from: Archive, folder: string) {
  const to = folderArchive(join(folder, 'archive'));
  let missing: string[] = [];
  for (let attempt = 1; ; attempt++) {
    const { sessions, files } = await snapshot(source, unfinishedIn(folder));
    const missedBefore = new Set(missing);
    missing = await copySegments(from, to, files);
    // A segment that the server rewrote meanwhile is not in the next snapshot; one that is lost is.
    if (missing.some((name) => !missedBefore.has(name))) {
      if (attempt < MAX_ATTEMPTS) continue;
      throw new Error('the server keeps rewriting the archive');
    }
    const wanted = new Set(files.map(({ name }) => name));
    for (const { name } of await to.list()) if (!wanted.has(name)) await to.remove(name);
    await sync(unfinishedIn(folder), 'r+');
    await rename(unfinishedIn(folder), databasePath(folder));
    if (process.platform !== 'win32') await sync(folder, 'r');
    return { sessions, segments: files.length - missing.length, missing };
  }
}

/** Makes `folder` a data folder that holds the store as it was at one moment. */
export async function backUp(location: StoreLocation, folder: string): Promise<BackupReport> {
  const archive = (await openArchive(location)) as Archive;
  const { client, close } = openForReading(location.dataDir);
  try {
    const elsewhere = client.prepare("select 1 from settings where name = 'archiveElsewhere'").get();
    if (elsewhere && location.archiveUrl === undefined)
      throw invalid("This store's cold sessions are not in its data folder. Give the server's --archive-url.");
    await prepareFolder(folder);
    return await copyStore(client, archive, folder);
  } catch (error) {
    if (error instanceof TurnreelError) throw error;
    const cure = 'Check the folder and its free space, then run the same command to go on.';
    throw new TurnreelError('unavailable', `The backup in ${folder} is unfinished: ${messageOf(error)}. ${cure}`);
  } finally {
    close();
  }
}
