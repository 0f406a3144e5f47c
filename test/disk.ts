import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync, inflateRawSync, unzipSync } from 'node:zlib';
import Database from 'better-sqlite3';

function inflated(bytes) {
  return [unzipSync, brotliDecompressSync, inflateRawSync].flatMap((inflate) => {
    try {
      return [inflate(bytes)];
    } catch {
      return [];
    }
  });
}

function blobsIn(path) {
  const db = new Database(path, { readonly: true });
  const tables = db.prepare("select name from sqlite_master where type = 'table' and rootpage > 0").pluck().all();
  const cells = tables.flatMap((name) => db.prepare(`select * from "${name}"`).raw().all().flat());
  db.close();
  return cells.filter(Buffer.isBuffer);
}

/** Which of `texts` are in a data folder: in any file's bytes, or compressed in a segment or a database row. */
export function foundOnDisk(folder, texts) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const contents = paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
    const bytes = readFileSync(path);
    const isDatabase = path.endsWith('turnreel.db');
    return [bytes, ...(isDatabase ? blobsIn(path) : [bytes]).flatMap(inflated)];
  });
  const all = Buffer.concat(contents);
  return texts.filter((text) => all.includes(text));
}
