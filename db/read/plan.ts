import { and, type Column, gte, type SQL, sql } from 'drizzle-orm';
import type { Query } from '../../lib/query/parse.ts';
import type { Context } from '../sql/context.ts';
import { sessions } from '../sql/tables.ts';
import { compileQuery } from './filter.ts';
import { listedIn } from './population.ts';

/*
 * PostgreSQL plans from its statistics. SQLite cannot tell a rare value from a common one, so each term's matches are
 * counted here, up to a limit, and the condition is written to leave it one good way.
 */

/** With up to this many matches, reading them all beats going through sessions in order: for a page, and for totals. */
const FEW_FOR_A_PAGE = 4000;
const FEW_FOR_TOTALS = 100_000;
/** Listing this many keys from an index costs about as much as reading a few thousand rows. */
const WORTH_LISTING = 150_000;

export interface Plan {
  /** The condition on `sessions` that the query stands for. */
  filter: SQL;
  /** The same, for when matches turn out to lie far apart: it takes longer to set up, and reads fewer rows. */
  sifted?(): Promise<SQL>;
}

/** `pagedBy` orders the result, of which only a page is read. */
export async function planFor(context: Context, project: string, query: Query, pagedBy?: Column): Promise<Plan> {
  const { db } = context;
  const { shortlist, unindexed } = db.dialect;
  const { test, lists } = await compileQuery(context, project, query, pagedBy);
  const inOrder = (...before: SQL[]) => sql`(${and(listedIn(project), ...before, test)})`;
  if (!shortlist) return { filter: inOrder() };
  const byKey = (keys: SQL) =>
    sql`(${sessions.key} in (${keys}) and ${unindexed(sessions.project)} = ${project} and ${unindexed(sessions.listed)} = true and ${test})`;

  let shortest: { size: number; keys: SQL } | undefined;
  for (const list of lists)
    shortest = (await shortlist(db, list, shortest?.size ?? (pagedBy ? FEW_FOR_A_PAGE : FEW_FOR_TOTALS))) ?? shortest;
  if (shortest) return { filter: byKey(shortest.keys) };
  // Rows lie roughly in order of time, so that index reads them fastest.
  if (!pagedBy) return { filter: inOrder(gte(sessions.startedAt, -Number.MAX_VALUE)) };
  if (lists.length === 0) return { filter: inOrder() };

  async function sifted(): Promise<SQL> {
    const sized: { list: SQL; size: number }[] = [];
    for (const list of lists) {
      const [[size] = []] = await db.run(sql`select count(*) from (${list} limit ${WORTH_LISTING})`);
      if (Number(size) < WORTH_LISTING) sized.push({ list, size: Number(size) });
    }
    let common: typeof shortest;
    for (const { list } of sized.sort((a, b) => a.size - b.size)) {
      const within =
        common && sql`with own (own_key) as (${list}) select own_key from own where +own_key in (${common.keys})`;
      common = await shortlist?.(db, within ? sql`select * from (${within})` : list, WORTH_LISTING);
      if (common && common.size <= FEW_FOR_A_PAGE) return byKey(common.keys);
    }
    return common ? inOrder(sql`${unindexed(sessions.key)} in (${common.keys})`) : inOrder();
  }
  return { filter: inOrder(), sifted };
}

export async function filterFor(...asked: Parameters<typeof planFor>): Promise<SQL> {
  return (await planFor(...asked)).filter;
}
