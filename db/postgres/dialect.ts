import { type SQLWrapper, sql } from 'drizzle-orm';
import { PgDialect } from 'drizzle-orm/pg-core';
import type { Dialect } from '../sql/backend.ts';
import { search } from './search.ts';

const renderer = new PgDialect({ casing: 'snake_case' });

/** An index entry may take about 2,700 bytes, and an id 3,072. */
export const indexedPart = (text: SQLWrapper | string) => sql`left(${text}, 200)`;

export const postgresDialect: Dialect = {
  render: (statement) => renderer.sqlToQuery(statement),
  locking: { wait: ' for update', skip: ' for update skip locked' },

  async claim(db, names, taken) {
    // Advisory locks, since the rows may not exist yet. Taking them in one order rules out deadlocks.
    const lock = sql`hashtextextended(name, 0)`;
    const all = sql`from unnest(${sql.param(names.toSorted())}::text[]) as name`;
    const rows = await db.run(
      taken === 'wait'
        ? sql`select name, pg_advisory_xact_lock(${lock}) ${all}`
        : sql`select name ${all} where pg_try_advisory_xact_lock(${lock})`,
    );
    return rows.map(([name]) => String(name));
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
