import { count, eq, getTableColumns, getTableName, gt, max, ne, sql } from 'drizzle-orm';
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core';
import { TurnreelError } from '../../lib/errors.ts';
import { ALL_TABLES } from '../all-tables.ts';
import { readIfWhole } from '../archive/segment.ts';
import { type Context, inTransaction } from '../context.ts';
import { reindexLater } from '../jobs/reindex-jobs.ts';
import { leases } from '../jobs/tables.ts';
import { sessionBatches } from '../sessions/batches.ts';
import { getCounter, getSetting, removeSetting, requireArchiveUrl, type SettingName, setSetting } from '../settings.ts';
import { total } from '../sql/aggregates.ts';
import { isGenerated } from '../sql/columns.ts';
import { type Db, deleteFrom, insertInto, select, selectDistinct } from '../sql/db.ts';
import { attempts, changes, histories, inbox, rollups, segments, sessions, settings } from '../sql/tables.ts';
import type { Segment } from './archiving.ts';
import { recountRollups } from './recount.ts';

/* Copies a store to PostgreSQL. What is already there says how far it got, so it can be stopped at any moment. */

const SESSIONS_AT_ONCE = 200;
const CHUNKS_AT_ONCE = 200;

const except = (tables: SQLiteTable[], others: SQLiteTable[]) => tables.filter((table) => !others.includes(table));
const sessionKeyOf = (table: SQLiteTable): SQLiteColumn | undefined => getTableColumns(table).sessionKey;

/** A new table is copied without being named here. These few concern running servers, or are made or merged at the end. */
const COPIED = except(ALL_TABLES, [leases, attempts, changes, rollups, settings]);
const OF_SESSIONS = COPIED.filter(sessionKeyOf);
const CHUNKS = [histories, inbox];
const SMALL = except(COPIED, [sessions, ...OF_SESSIONS, ...CHUNKS]);

export type Progress = (step: 'segments' | 'sessions', done: number, of: number) => void;

export interface CopyReport {
  /** The rows of each table, the same on both sides. */
  counts: Record<string, number>;
  /** Segments that the source itself cannot read. */
  missing: string[];
}

const countRows = async (db: Db, table: SQLiteTable) =>
  (await db.first(select({ rows: count() }).from(table)))?.rows ?? 0;

async function countsOf(db: Db): Promise<CopyReport['counts']> {
  const counts: CopyReport['counts'] = {};
  for (const table of COPIED) counts[getTableName(table)] = await countRows(db, table);
  const tokens = await db.first(select({ sum: total(sessions.totalTokens) }).from(sessions));
  return { ...counts, tokens: Math.round(tokens?.sum ?? 0) };
}

/** Marks the target as unfinished, which keeps servers off it. A source that has changed since is copied afresh. */
async function begin(source: Db, target: Context): Promise<void> {
  const store = await getSetting(source, 'salt');
  const lastChunk = await source.first(select({ seq: max(inbox.seq) }).from(inbox));
  const state = `${store} ${await getCounter(source, 'revision')} ${lastChunk?.seq}`;
  await inTransaction(target, async ({ db }) => {
    const begun = await getSetting(db, 'copyingFrom');
    if (begun === state) return;
    const inUse = async () => Object.values(await countsOf(db)).some((rows) => rows > 0);
    if (begun === undefined ? await inUse() : !begun.startsWith(`${store} `)) {
      const finished = begun === undefined && (await getSetting(db, 'salt')) === store;
      const what = finished ? 'a finished copy of this store' : 'other sessions, keys or settings';
      throw new TurnreelError('conflict', `The database already holds ${what}. To copy, give an empty one.`);
    }
    await db.run(sql`truncate search, ${sql.join([changes, ...except(COPIED, [segments])], sql`, `)}`);
    await setSetting(db, 'copyingFrom', state);
  });
}

/** An earlier attempt may have copied segments that the source has since rewritten to remove a deleted session. */
async function removeOutdatedSegments(files: Segment[], { db, archive }: Context): Promise<void> {
  const wanted = new Set(files.map(({ name }) => name));
  for (const { key, name } of await db.all(select().from(segments))) {
    if (wanted.has(name)) continue;
    await archive?.remove(name);
    await db.run(deleteFrom(segments).where(eq(segments.key, key)));
  }
}

async function copySegments(source: Context, target: Context, progress: Progress): Promise<string[]> {
  const inUse = sql`${segments.key} in (select ${sessions.segmentKey} from ${sessions})`;
  const files = await source.db.all(select().from(segments).where(inUse).orderBy(segments.key));
  await removeOutdatedSegments(files, target);
  if (!target.archive) {
    if (files.length === 0) return [];
    throw new TurnreelError(
      'invalid',
      'This store has cold sessions. Give an --archive-url that all servers can reach.',
    );
  }
  const present = new Map((await target.archive.list()).map(({ name, bytes }) => [name, bytes]));
  const missing: string[] = [];
  for (const [done, file] of files.entries()) {
    const { name, bytes } = file;
    progress('segments', done, files.length);
    // The row comes first, so that a later attempt knows of every file that this one may have written.
    await target.db.run(insertInto(segments).values(file).onConflictDoNothing());
    if (present.get(name) === bytes) continue;
    const content = source.archive && (await readIfWhole(source.archive, name, bytes));
    if (!content) {
      missing.push(name);
      continue;
    }
    await target.archive.write(name, content);
    if (!content.equals(await target.archive.read(name, 0, bytes)))
      throw new TurnreelError('unavailable', `${name} did not read back as written. Run the same command again.`);
  }
  progress('segments', files.length, files.length);
  return missing;
}

async function copySessions(source: Context, target: Context, progress: Progress): Promise<void> {
  const last = await target.db.first(select({ key: max(sessions.key) }).from(sessions));
  const all = await countRows(source.db, sessions);
  let done = await countRows(target.db, sessions);
  for await (const rows of sessionBatches(source.db, SESSIONS_AT_ONCE, gt(sessions.key, last?.key ?? 0))) {
    const sessionKeys = rows.map(({ key }) => key);
    await inTransaction(target, async ({ db }) => {
      await db.driver.allowLongPauses?.(db);
      await db.bulkInsert(sessions, rows);
      for (const table of OF_SESSIONS) {
        const column = sessionKeyOf(table);
        const ofRows = column && source.db.driver.among(column, sessionKeys);
        await db.bulkInsert(table, await source.db.all(select().from(table).where(ofRows)));
      }
    });
    done += rows.length;
    progress('sessions', done, all);
  }
}

async function copyChunks(source: Db, target: Db, table: typeof inbox | typeof histories): Promise<void> {
  for (;;) {
    const last = await target.first(select({ seq: max(table.seq) }).from(table));
    const later = select()
      .from(table)
      .where(gt(table.seq, last?.seq ?? 0));
    const chunks = await source.all(later.orderBy(table.seq).limit(CHUNKS_AT_ONCE));
    if (chunks.length === 0) return;
    await target.bulkInsert(table, chunks);
  }
}

async function finish(source: Db, db: Db): Promise<CopyReport['counts']> {
  await db.driver.allowLongPauses?.(db);
  await db.run(deleteFrom(segments));
  for (const table of SMALL) await db.bulkInsert(table, await source.all(select().from(table)));
  // The copy has an archive of its own.
  for (const { name, value } of await source.all(select().from(settings).where(ne(settings.name, 'archiveFolder'))))
    await setSetting(db, name as SettingName, value);
  for (const column of COPIED.flatMap((table) => Object.values(getTableColumns(table))).filter(isGenerated)) {
    const sequence = sql`pg_get_serial_sequence(${getTableName(column.table)}, ${column.name})`;
    await db.run(sql`select setval(${sequence}, coalesce(max(${column}), 0) + 1, false) from ${column.table}`);
  }
  // Histories keep the numbers that they had in the inbox.
  const chunks = sql`pg_get_serial_sequence('inbox', 'seq')`;
  await db.run(sql`select setval(${chunks}, greatest(nextval(${chunks}), max(${histories.seq}))) from ${histories}`);
  await recountRollups(db);
  const wanted = await countsOf(source);
  const counts = await countsOf(db);
  const [wrong] = Object.keys(wanted).filter((name) => wanted[name] !== counts[name]);
  if (wrong) {
    const difference = `${wanted[wrong]} ${wrong} here and ${counts[wrong]} there`;
    throw new TurnreelError(
      'conflict',
      `The copy differs: ${difference}. Stop its servers, and copy to an empty database.`,
    );
  }
  // The two search indexes share nothing, so the first server to start reads the text from the sessions again.
  for (const { project } of await db.all(selectDistinct({ project: sessions.project }).from(sessions)))
    await reindexLater(db, project);
  await removeSetting(db, 'copyingFrom');
  return counts;
}

/** Nothing may write to `source` meanwhile. */
export async function copyStore(source: Context, target: Context, progress: Progress): Promise<CopyReport> {
  await requireArchiveUrl(source.db, source.options, '--from-archive-url');
  await begin(source.db, target);
  const missing = await copySegments(source, target, progress);
  await copySessions(source, target, progress);
  for (const table of CHUNKS) await copyChunks(source.db, target.db, table);
  const counts = await inTransaction(target, ({ db }) => finish(source.db, db));
  // Without statistics, the first queries would be planned as for empty tables.
  await target.db.run(sql`analyze sessions, facets, tool_calls, search, rollups`);
  return { counts, missing };
}
