import { type SQLWrapper, sql } from 'drizzle-orm';
import { PgDialect } from 'drizzle-orm/pg-core';
import type { Driver } from '../sql/backend.ts';
import { search } from './search.ts';

const renderer = new PgDialect({ casing: 'snake_case' });

/** An index entry may take about 2,700 bytes, and an id 3,072. */
export const indexedPart = (text: SQLWrapper | string) => sql`left(${text}, 200)`;

export const postgresDriver: Driver = {
  render: (statement) => renderer.sqlToQuery(statement),
  newKey: sql`default`,
  locking: { wait: ' for update', skip: ' for update skip locked' },

  claim(db, names, mode) {
    // Advisory locks, since the rows may not exist yet. Taking them in one order rules out deadlocks.
    const lock = sql.raw(mode === 'shared' ? 'pg_advisory_xact_lock_shared' : 'pg_advisory_xact_lock');
    return db.run(
      sql`select ${lock}(hashtextextended(name, 0)) from unnest(${sql.param(names.toSorted())}::text[]) as name`,
    );
  },

  indexed: indexedPart,
  unindexed: (column) => column,
  same: (column, text) => sql`(${indexedPart(column)} = ${indexedPart(text)} and ${column} = ${text})`,

  among(column, values) {
    const list = Array.isArray(values) ? sql.param(values) : values;
    if (column.dataType !== 'string') return sql`${column} = any(${list})`;
    const parts = sql`array(select ${indexedPart(sql`item`)} from unnest(${list}::text[]) as item)`;
    return sql`(${indexedPart(column)} = any(${parts}) and ${column} = any(${list}))`;
  },

  search,

  allowLongPauses: (db) => db.run(sql`select set_config('idle_in_transaction_session_timeout', '10min', true)`),
};
