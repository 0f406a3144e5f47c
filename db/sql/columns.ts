import { type Column, getTableName } from 'drizzle-orm';
import { integer, text } from 'drizzle-orm/sqlite-core';

/*
 * SQLite's `integer` also holds fractions and huge numbers, and PostgreSQL's does not. So a table takes its integer
 * columns from here, where each kind declares its type in PostgreSQL.
 */

export type PostgresType = 'bigint' | 'double precision' | 'boolean' | 'bytea' | 'text';

/** By drizzle's `config`, the one object that a builder hands on to its column. */
const declared = new WeakMap<object, PostgresType>();

function integerAs(type: PostgresType) {
  const builder = integer();
  declared.set(Reflect.get(builder, 'config'), type);
  return builder;
}

/** A whole number that Turnreel itself counts, such as a key or a size. */
export const bigint = () => integerAs('bigint');

/** A number that is usually whole. One that a sender or a query gives may be a fraction, or huge. */
export const double = () => integerAs('double precision');

/** A key that the database chooses, and never uses again. */
export const generatedKey = () => bigint().primaryKey({ autoIncrement: true });

export const flag = () => integer({ mode: 'boolean' }).notNull();

export const isGenerated = (column: Column) => 'autoIncrement' in column && column.autoIncrement === true;

const EQUIVALENTS: Record<string, PostgresType> = {
  SQLiteBoolean: 'boolean',
  SQLiteBlobBuffer: 'bytea',
  SQLiteReal: 'double precision',
  SQLiteText: 'text',
  SQLiteTextJson: 'text',
};

export function postgresTypeOf(column: Column): PostgresType {
  const type = declared.get(Reflect.get(column, 'config')) ?? EQUIVALENTS[column.columnType];
  if (type) return type;
  throw new Error(`Declare ${getTableName(column.table)}.${column.name} with a type from db/sql/columns.ts.`);
}

export const json = <T>() => text({ mode: 'json' }).$type<T>();

/** Rises with each write. A server saves a row only at the version that it read, so that it undoes no other's change. */
export const version = () => bigint().notNull();
