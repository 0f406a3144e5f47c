import { and, asc, desc, inArray, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import type { Query } from '../../lib/query/parse.ts';
import { decodeCursor, encodeCursor, type Sort } from '../../lib/query/sort.ts';
import type { Context } from '../context.ts';
import { select } from '../sql/db.ts';
import { type SessionRow, sessions } from '../sql/tables.ts';
import { FIELD_KEYS } from './filter.ts';
import { planFor, type Thresholds, type Walk } from './plan.ts';

export interface ListRequest {
  query: Query;
  sort: Sort;
  limit: number;
  cursor?: string;
  /** Finds where a text search matched, which means opening each session listed. */
  withMatches?: boolean;
}

/** The id, as the indexes of lists hold it, and then whole. */
export function idOrder({ db }: Context) {
  return [...new Set([db.driver.indexed(sessions.id), sessions.id])];
}

export async function sessionRows(
  context: Context,
  project: string,
  { query, sort, limit, cursor }: ListRequest,
  thresholds?: Thresholds,
) {
  const { db } = context;
  const column = sessions[FIELD_KEYS[sort.field]];
  const beyond = sql.raw(sort.descending ? '<' : '>');
  const order = [column, ...idOrder(context)].map(sort.descending ? desc : asc);
  const place = sql`(${column}, ${sessions.id})`;
  const placeOf = (row: SessionRow) => sql`(${row[FIELD_KEYS[sort.field]]}, ${row.id})`;
  const from = (row: SessionRow) => sql`${place} ${beyond}= ${placeOf(row)}`;

  function read(where: SQL | undefined, size: number, skipped = 0): Promise<SessionRow[]> {
    // Sorting keys costs a third of sorting whole rows.
    const keys = select({ key: sessions.key })
      .from(sessions)
      .where(where)
      .orderBy(...order)
      .limit(size)
      .offset(skipped);
    return db.all(
      select()
        .from(sessions)
        .where(inArray(sessions.key, keys))
        .orderBy(...order),
    );
  }

  const plan = await planFor(context, project, query, column, thresholds);
  let { filter } = plan;

  async function readInStretches({ over, stretches }: Walk, start: SQL, size: number): Promise<SessionRow[]> {
    const rows: SessionRow[] = [];
    let [first] = await read(and(over, start), 1);
    if (!first) return rows;
    for await (const stretch of stretches) {
      const [next]: SessionRow[] = stretch.length ? await read(and(over, from(first)), 1, stretch.length) : [];
      filter = stretch.length && !next ? sql`${over} and ${stretch.filter}` : stretch.filter;
      const end = next && sql`${placeOf(next)} ${beyond} ${place}`;
      rows.push(...(await read(and(filter, from(first), end), size - rows.length)));
      if (!next || rows.length === size) break;
      first = next;
    }
    return rows;
  }

  // Sessions with a value and those without are read apart, so that both follow the index.
  const [value, id] = cursor === undefined ? [] : decodeCursor(cursor, sort);
  const start = value === undefined ? isNotNull(column) : sql`${place} ${beyond} (${value}, ${id})`;
  let rows: SessionRow[] = [];
  if (value !== null)
    rows = await (plan.walk ? readInStretches(plan.walk, start, limit + 1) : read(and(filter, start), limit + 1));
  if (rows.length <= limit && !column.notNull) {
    const unknown = and(filter, isNull(column), value === null ? sql`${sessions.id} ${beyond} ${id}` : undefined);
    rows.push(...(await read(unknown, limit + 1 - rows.length)));
  }
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    rows: rows.slice(0, limit),
    nextCursor: last ? encodeCursor(sort, [last[FIELD_KEYS[sort.field]], last.id]) : null,
  };
}
