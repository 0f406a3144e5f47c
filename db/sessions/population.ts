import { and, asc, type Column, count, desc, eq, isNotNull, type SQL, sql } from 'drizzle-orm';
import { percentileRank } from '../../lib/statistics.ts';
import type { Context } from '../context.ts';
import { countByTier } from '../rollups/tier-counts.ts';
import { select } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';

export function listedIn(project: string): SQL {
  return sql`(${eq(sessions.project, project)} and ${eq(sessions.listed, true)})`;
}

/** A percentile of a column over the listed sessions, or those of a time range. */
export async function percentileOf(
  context: Context,
  project: string,
  range: SQL | undefined,
  column: Column,
  percent: number,
): Promise<number | null> {
  const { db } = context;
  const countOf = async (where: SQL | undefined) =>
    (await db.first(select({ sessions: count() }).from(sessions).where(where)))?.sessions ?? 0;
  const known = and(listedIn(project), range, isNotNull(column));
  // Sessions without a value are usually far fewer than those with one.
  const total = range
    ? await countOf(known)
    : (await countByTier(context, project)).sessions - (await countOf(and(listedIn(project), sql`${column} is null`)));
  const rank = percentileRank(total, percent);
  const [order, skipped] = rank > total / 2 ? [desc, Math.max(0, total - rank)] : [asc, rank - 1];
  const values = select({ value: sql<number>`${column}` })
    .from(sessions)
    .where(known);
  return (await db.first(values.orderBy(order(column)).limit(1).offset(skipped)))?.value ?? null;
}
