import { and, type Column, gte, type SQL, sql } from 'drizzle-orm';
import type { Query } from '../../lib/query/parse.ts';
import type { Context } from '../context.ts';
import type { PlannerHints } from '../sql/backend.ts';
import type { Db } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';
import { compileQuery } from './filter.ts';
import { listedIn } from './population.ts';

/*
 * PostgreSQL plans from its statistics. SQLite cannot tell a rare value from a common one, so each term's matches are
 * counted here, up to a limit, and the condition is written to leave it one good way.
 */

const THRESHOLDS = {
  /** With up to this many matches, reading them all beats going through sessions in order: for a page, and for totals. */
  fewForAPage: 4000,
  fewForTotals: 100_000,
  /** Listing a key from an index costs about a twentieth of testing a row. */
  shortList: 50_000,
  longList: 250_000,
  /** A page is first sought among this many sessions in order. Only if that fails is a costlier filter prepared. */
  firstStretch: 1000,
  secondStretch: 8000,
  filteredStretch: 50_000,
};
export type Thresholds = typeof THRESHOLDS;

/** A filter for the next `length` sessions, or without a length for all that are left. */
interface Stretch {
  filter: SQL;
  length?: number;
}

/** Going through sessions in order, which is quick only if the matches come early. */
export interface Walk {
  /** The sessions that it goes through. */
  over: SQL;
  stretches: AsyncIterable<Stretch>;
}

interface Plan {
  /** The condition on `sessions` that the query stands for. */
  filter: SQL;
  walk?: Walk;
}

/** The keys of the shortest list, unless each has over `most`. */
async function shortestOf(db: Db, hints: PlannerHints, lists: SQL[], most: number): Promise<number[] | undefined> {
  let shortest = lists.length === 1 ? lists[0] : undefined;
  let fewest = most + 1;
  // Counting costs half as much as listing.
  for (const list of shortest ? [] : lists) {
    const size = Number((await db.run(sql`select count(*) from (${list} limit ${fewest})`))[0]?.[0]);
    if (size >= fewest) continue;
    shortest = list;
    fewest = size;
  }
  return shortest && hints.list(db, shortest, most);
}

/** `pagedBy` orders the result, of which only a page is read. */
export async function planFor(
  context: Context,
  project: string,
  query: Query,
  pagedBy?: Column,
  thresholds = THRESHOLDS,
): Promise<Plan> {
  const { db } = context;
  const { hints, among, unindexed } = db.driver;
  const { test, lists, bounds } = await compileQuery(context, project, query, pagedBy);
  const inOrder = (...before: SQL[]) => sql`(${and(listedIn(project), ...before, test)})`;
  if (!hints) return { filter: inOrder() };
  const byKey = (keys: number[]) =>
    sql`(${among(sessions.key, keys)} and ${unindexed(sessions.project)} = ${project} and ${unindexed(sessions.listed)} = true and ${test})`;
  const shortest = (most: number) => shortestOf(db, hints, lists, most);

  const few = await shortest(pagedBy ? thresholds.fewForAPage : thresholds.fewForTotals);
  if (few) return { filter: byKey(few) };
  // Rows lie roughly in order of time, so that index reads them fastest.
  if (!pagedBy) return { filter: inOrder(...bounds, gte(sessions.startedAt, -Number.MAX_VALUE)) };
  const filter = inOrder(...bounds);
  if (lists.length === 0) return { filter };

  // A stretch with a length leaves out the bounds: of two on one end of an index, SQLite would use either.
  async function* stretches({ keyFilter }: PlannerHints): AsyncIterable<Stretch> {
    yield { filter: inOrder(), length: thresholds.firstStretch };
    const short = await shortest(thresholds.shortList);
    if (short) {
      yield { filter: inOrder(keyFilter(short)), length: thresholds.filteredStretch };
      return yield { filter: byKey(short) };
    }
    yield { filter: inOrder(), length: thresholds.secondStretch };
    const long = await shortest(thresholds.longList);
    yield { filter: long ? inOrder(...bounds, keyFilter(long)) : filter };
  }
  return { filter, walk: { over: sql`(${and(listedIn(project), ...bounds)})`, stretches: stretches(hints) } };
}

export async function filterFor(...asked: Parameters<typeof planFor>): Promise<SQL> {
  return (await planFor(...asked)).filter;
}
