import { sql } from 'drizzle-orm';
import { SQLiteSyncDialect } from 'drizzle-orm/sqlite-core';
import { leases } from '../jobs/tables.ts';
import type { Driver, PlannerHints } from '../sql/backend.ts';
import { deleteFrom } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';
import { listAsJson, search } from './search.ts';

const SIEVE_BYTES = 2 ** 21;

const renderer = new SQLiteSyncDialect({ casing: 'snake_case' });

const takeLock = () => deleteFrom(leases).where(sql`false`);

const hints: PlannerHints = {
  async list(db, keys, most) {
    const list = await listAsJson(db, keys, most);
    return list === undefined ? undefined : JSON.parse(list);
  },

  keyFilter(keys) {
    const marks = Buffer.alloc(SIEVE_BYTES);
    for (const key of keys) marks[key % SIEVE_BYTES] = 1;
    return sql`substr(${marks}, ${sessions.key} % ${sql.raw(String(SIEVE_BYTES))} + 1, 1) = x'01'`;
  },
};

/** One transaction writes at a time, and only one thread changes sessions, so rows need no locks. */
export const sqliteDriver: Driver = {
  render: (statement) => renderer.sqlToQuery(statement),
  newKey: sql`null`,
  locking: { wait: '', skip: '' },
  // A write that changes nothing takes the one lock there is, so that what is read next stays true.
  claim: (db) => db.run(takeLock),
  indexed: (column) => column,
  same: (column, text) => sql`${column} = ${text}`,
  among: (column, values) =>
    sql`${column} in (select value from json_each(${Array.isArray(values) ? sql.param(values) : values}))`,
  search,
  unindexed: (column) => sql`+${column}`,
  hints,
};
