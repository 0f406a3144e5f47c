import { eq, type SQL, sql } from 'drizzle-orm';
import { SQLiteSyncDialect } from 'drizzle-orm/sqlite-core';
import type { Dialect, SearchIndex, Steering } from '../sql/backend.ts';
import type { Db } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';

/** Past this many matches, a page is filled sooner by asking the index about one session after another. */
const MANY_MATCHES = 100_000;
const SIEVE_BYTES = 2 ** 21;

const renderer = new SQLiteSyncDialect({ casing: 'snake_case' });

async function listAsJson(db: Db, keys: SQL, most: number): Promise<string | undefined> {
  const [[size, list] = []] = await db.run(
    sql`with found (found_key) as (${keys} limit ${most + 1}) select count(*), json_group_array(found_key) from found`,
  );
  return Number(size) > most ? undefined : String(list);
}

const steering: Steering = {
  async list(db, keys, most) {
    const list = await listAsJson(db, keys, most);
    return list === undefined ? undefined : JSON.parse(list);
  },

  sieve(keys) {
    const marks = Buffer.alloc(SIEVE_BYTES);
    for (const key of keys) marks[key % SIEVE_BYTES] = 1;
    return sql`substr(${marks}, ${sessions.key} % ${sql.raw(String(SIEVE_BYTES))} + 1, 1) = x'01'`;
  },
};

const removal = () => sql`delete from search where rowid in (select value from json_each(${sql.placeholder('keys')}))`;

const search: SearchIndex = {
  async add(db, texts) {
    const rows = texts.toSorted((a, b) => a.sessionKey - b.sessionKey).map((row) => [row.sessionKey, row.text]);
    await db.connection.insert('insert into search (rowid, text)', rows, '');
  },

  async remove(db, keys) {
    await db.run(removal, { keys });
  },

  async matching(db, phrases, paged) {
    const quoted = phrases.map(({ words, prefix }) => `"${words.join(' ')}"${prefix ? '*' : ''}`).join(' ');
    const all = sql`select rowid from search where search match ${quoted}`;
    const list = paged && (await listAsJson(db, all, MANY_MATCHES));
    const keys = paged ? list && sql`select value from json_each(${list})` : all;
    if (keys) return { keys, test: sql`+${sessions.key} in (${keys})` };
    // Each look-up of a word's beginning would merge the lists of all such words anew.
    if (phrases.some(({ prefix }) => prefix)) return { test: sql`+${sessions.key} in (${all})` };
    return { test: sql`exists (${all} and rowid = ${sessions.key})` };
  },
};

/** One process writes, one piece of work at a time, so nothing needs a lock. */
export const sqliteDialect: Dialect = {
  render: (statement) => renderer.sqlToQuery(statement),
  locking: { wait: '', skip: '' },
  claim: async (_db, names) => names,
  indexed: (column) => column,
  same: (column, text) => eq(column, text),
  among: (column, values) =>
    sql`${column} in (select value from json_each(${Array.isArray(values) ? sql.param(values) : values}))`,
  search,
  unindexed: (column) => sql`+${column}`,
  steering,
};
