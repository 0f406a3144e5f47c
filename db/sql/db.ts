import {
  Column,
  fillPlaceholders,
  getTableColumns,
  getTableName,
  is,
  type SQL,
  type SQLWrapper,
  sql,
} from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import type { SelectedFieldsOrdered, SQLiteTable } from 'drizzle-orm/sqlite-core';
import { drizzle } from 'drizzle-orm/sqlite-proxy';
import type { Connection, Driver, Statement } from './backend.ts';

/*
 * Drizzle's builders yield SQL trees, which either driver renders. SQLite's builder is the one used,
 * because it is the smaller language. It has no connection: a `Db` runs what it builds.
 */
const builder = drizzle(() => Promise.reject(new Error('Pass this statement to a Db.')), undefined, {
  casing: 'snake_case',
});
export const select = builder.select.bind(builder);
export const selectDistinct = builder.selectDistinct.bind(builder);
export const insertInto = builder.insert.bind(builder);
export const update = builder.update.bind(builder);
export const deleteFrom = builder.delete.bind(builder);

export const columnName = (name: string) => `"${toSnakeCase(name)}"`;

/** The `target` of an upsert. Given bare columns, drizzle would put their table's name first, which PostgreSQL refuses. */
export const conflictOn = (...columns: Column[]) => columns.map(({ name }) => sql.raw(columnName(name)));

/** In an upsert, the value that was to be inserted. */
export const excluded = ({ name }: Column) => sql.raw(`excluded.${columnName(name)}`);

/** A select, or a write with `returning`. */
export interface Selection<Row> {
  getSQL(): SQL;
  _: { result: Row[] };
}

/** Given a function, a statement is rendered once and takes its values from placeholders. */
type Source<T> = T | ((driver: Driver) => T);
type Values = Record<string, unknown>;
type Fields = [name: string, column: Column | undefined][];
type Rendered = Statement & { fields: Fields };

const renderedOnce = new WeakMap<Driver, Map<object, Rendered>>();

/** Where drizzle's builders keep what a statement gives back. */
interface Built extends SQLWrapper {
  config?: { fields?: object; returning?: SelectedFieldsOrdered };
}

function fieldsOf({ config: { fields = {}, returning } = {} }: Built): Fields {
  const named = returning?.map(({ path, field }) => [path.join(), field] as const) ?? Object.entries(fields);
  return named.map(([name, field]) => [name, is(field, Column) ? field : undefined]);
}

function decode<Row>(fields: Fields, values: unknown[]): Row {
  const row: Values = {};
  fields.forEach(([name, column], i) => {
    row[name] = column && values[i] !== null ? column.mapFromDriverValue(values[i]) : values[i];
  });
  return row as Row;
}

/** Runs statements on one connection, or within one transaction, of either backend. */
export class Db {
  constructor(
    readonly driver: Driver,
    readonly connection: Connection,
  ) {}

  all<Row>(query: Source<Selection<Row>>, values?: Values): Promise<Row[]> {
    return this.rows(query, values, '');
  }

  async first<Row>(query: Source<Selection<Row>>, values?: Values): Promise<Row | undefined> {
    return (await this.all(query, values))[0];
  }

  /** Reads rows and keeps other servers off them until the transaction ends. Taken rows are awaited or left out. */
  lock<Row>(taken: 'wait' | 'skip', query: Source<Selection<Row>>, values?: Values): Promise<Row[]> {
    return this.rows(query, values, this.driver.locking[taken]);
  }

  /** Any rows come as lists of the driver's values. `all` gives them names and types. */
  run(statement: Source<SQLWrapper>, values?: Values): Promise<unknown[][]> {
    return this.connection.query(this.render(statement, values));
  }

  /**
   * Inserts any number of rows, which all have the first one's columns. Drizzle would render every value anew, and
   * pass the databases' limits on parameters. `tail` is any `on conflict` and `returning` clauses.
   */
  async bulkInsert<T extends SQLiteTable>(
    table: T,
    rows: readonly T['$inferInsert'][],
    tail = '',
  ): Promise<unknown[][]> {
    const [first] = rows;
    if (!first) return [];
    const columns = Object.entries(getTableColumns(table)).filter(([name]) => name in first);
    const head = `insert into "${getTableName(table)}" (${columns.map(([name]) => columnName(name)).join(', ')})`;
    const encode = (row: Values) =>
      columns.map(([name, column]) => (row[name] === null ? null : column.mapToDriverValue(row[name])));
    return this.connection.insert(head, rows.map(encode), tail);
  }

  private async rows<Row>(query: Source<Selection<Row>>, values: Values | undefined, suffix: string): Promise<Row[]> {
    const { text, params, fields } = this.render(query, values);
    const rows = await this.connection.query({ text: text + suffix, params });
    return rows.map((row) => decode(fields, row));
  }

  private render(source: Source<Built>, values: Values = {}): Rendered {
    const { driver } = this;
    if (typeof source !== 'function') {
      const { sql: text, params } = driver.render(source.getSQL());
      return { text, params, fields: fieldsOf(source) };
    }
    const known = renderedOnce.get(driver) ?? new Map<object, Rendered>();
    const rendered = known.get(source) ?? this.render(source(driver));
    renderedOnce.set(driver, known.set(source, rendered));
    return { ...rendered, params: fillPlaceholders(rendered.params, values) };
  }
}
