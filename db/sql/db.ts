import { Column, fillPlaceholders, getTableColumns, getTableName, is, type SQL, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import { QueryBuilder, type SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { Connection, Dialect, Statement } from './backend.ts';

/*
 * Drizzle's builders yield SQL trees, which either dialect renders. SQLite's builder is the one used,
 * because it is the smaller language: PostgreSQL understands all that it writes.
 */
const builder = new QueryBuilder({ casing: 'snake_case' });
export const select = builder.select.bind(builder);
export const selectDistinct = builder.selectDistinct.bind(builder);

export interface Selection<Row> {
  getSQL(): SQL;
  _: { selectedFields: object; result: Row[] };
}

/** Given a function, a statement is rendered once and takes its values from placeholders. */
type Source<T> = T | ((dialect: Dialect) => T);
type Values = Record<string, unknown>;
type Fields = [name: string, column: Column | undefined][];
type Rendered = Statement & { fields: Fields };

const renderedOnce = new WeakMap<Dialect, Map<object, Rendered>>();

const fieldsOf = (selected: object): Fields =>
  Object.entries(selected).map(([name, field]) => [name, is(field, Column) ? field : undefined]);

export const columnName = (name: string) => `"${toSnakeCase(name)}"`;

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
    readonly dialect: Dialect,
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
    return this.rows(query, values, this.dialect.locking[taken]);
  }

  /** Returns the rows of a `returning` clause. */
  run(statement: Source<SQL>, values?: Values): Promise<unknown[][]> {
    return this.connection.query(this.render(statement, values));
  }

  update<T extends SQLiteTable>(table: T, changes: Partial<T['$inferSelect']>, where: SQL | undefined) {
    const columns = getTableColumns(table);
    const assignments = Object.entries(changes).map(
      ([name, value]) => sql`${sql.raw(columnName(name))} = ${sql.param(value, columns[name])}`,
    );
    return this.run(sql`update ${table} set ${sql.join(assignments, sql`, `)} where ${where}`);
  }

  /** The rows all have the first one's columns. `tail` is any `on conflict` and `returning` clauses. */
  async insert<T extends SQLiteTable>(table: T, rows: readonly T['$inferInsert'][], tail = ''): Promise<unknown[][]> {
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

  private render(source: Source<SQL | Selection<unknown>>, values: Values = {}): Rendered {
    const { dialect } = this;
    if (typeof source !== 'function') {
      const { sql: text, params } = dialect.render(source.getSQL());
      return {
        text,
        params,
        fields: source._ && 'selectedFields' in source._ ? fieldsOf(source._.selectedFields) : [],
      };
    }
    const known = renderedOnce.get(dialect) ?? new Map<object, Rendered>();
    const rendered = known.get(source) ?? this.render(source(dialect));
    renderedOnce.set(dialect, known.set(source, rendered));
    return { ...rendered, params: fillPlaceholders(rendered.params, values) };
  }
}
