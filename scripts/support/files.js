import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, say } from './process.js';

export function readIfPresent(file) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT') return null;
    throw error;
  }
}

function filesUnder(path) {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  return fs.readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

/** A hash of the names and content of the given files and folders, tests aside. */
export function fingerprint(base, paths) {
  const hash = createHash('sha256');
  const files = paths.flatMap((path) => filesUnder(join(base, path))).filter((file) => !/\.test\.\w+$/.test(file));
  for (const file of files.sort()) hash.update(`${relative(base, file)}\0${readIfPresent(file)}\0`);
  return hash.digest('hex');
}

/** A reader gets the old content or the new, never a part. */
export function replaceFile(file, content) {
  const draft = `${file}.${process.pid}.new`;
  fs.writeFileSync(draft, content);
  fs.renameSync(draft, file);
}

/** Copies first and then swaps by renaming, so that a reader never meets a half-copied folder. */
export function replaceFolder(target, source) {
  const draft = `${target}.${process.pid}.new`;
  const old = `${target}.${process.pid}.old`;
  fs.cpSync(source, draft, { recursive: true });
  if (fs.existsSync(target)) fs.renameSync(target, old);
  fs.renameSync(draft, target);
  fs.rmSync(old, { recursive: true, force: true });
}

/** Runs `work` while no other process holds the lock file. The lock of a dead process is taken over. */
export async function withLock(file, work) {
  fs.mkdirSync(dirname(file), { recursive: true });
  for (let tries = 0; !takeLock(file); tries++) {
    if (tries === 10) say(`Waiting for another build, which holds ${file}`);
    await sleep(200);
  }
  try {
    return await work();
  } finally {
    fs.rmSync(file, { force: true });
  }
}

function takeLock(file) {
  try {
    fs.writeFileSync(file, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    if (isAbandoned(file)) fs.rmSync(file, { force: true });
    return false;
  }
}

function isAbandoned(file) {
  const holder = readIfPresent(file);
  if (holder === null) return false;
  // Empty for an instant while its holder writes it, or for good if the holder died then.
  if (holder === '') return Date.now() - fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs > 5000;
  // In a restarted container, this process may have the id of the dead holder.
  return Number(holder) === process.pid || !isAlive(Number(holder));
}
