import { and, asc, desc, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import type { Summary } from '../../lib/api/session.ts';
import { type Query, textTerms } from '../../lib/query/parse.ts';
import { decodeCursor, encodeCursor } from '../../lib/query/sort.ts';
import { reasonsFromBits } from '../../lib/sampling/verdict.ts';
import { isoTime } from '../../lib/units.ts';
import type { SortField } from '../../lib/vocabulary.ts';
import type { Context } from '../sql/context.ts';
import { select } from '../sql/db.ts';
import { type SessionRow, sessions, tokensOf } from '../sql/tables.ts';
import type { ListRequest } from '../store.ts';
import { census } from './census.ts';
import { FIELD_COLUMNS } from './filter.ts';
import { planFor } from './plan.ts';
import { listedIn } from './population.ts';

/** A filter that has not filled its page within this many sessions is worth a better plan. */
const FIRST_STRETCH = 1500;

const SORT_VALUES = {
  started: 'startedAt',
  cost: 'costUsd',
  latency: 'latencyMs',
  tokens: 'totalTokens',
  turns: 'turnCount',
} as const satisfies Record<SortField, keyof SessionRow>;

function summaryOf(row: SessionRow, keepBits: number): Summary {
  const { id, title, agent, userId, outcome, latencyMs, runCount, turnCount, modelCallCount, toolCallCount } = row;
  const { failedToolCallCount, lastTool, costUsd, costPartial, tier, pinned, experiment, taskId, trial } = row;
  const { modelCosts, ...details } = row.details;
  return {
    ...{ id, title, agent, userId, outcome, startedAt: isoTime(row.startedAt), latencyMs },
    ...{ runCount, turnCount, modelCallCount, toolCallCount, failedToolCallCount, lastTool },
    tokens: tokensOf(row),
    ...{ costUsd, costPartial, tier, pinned, experiment, taskId, trial },
    senderWeight: row.senderWeight,
    keptFor: reasonsFromBits(keepBits),
    partial: row.sampledOut && tier !== 'dropped',
    ...details,
  };
}

/** Answers for these rows only. */
export async function summarizer(
  { db, baselines }: Context,
  rows: SessionRow[],
): Promise<(row: SessionRow) => Summary> {
  const { keepBits } = await baselines.standingsOf(db, rows);
  return (row) => summaryOf(row, keepBits(row));
}

/** Says so when a text search could not look inside every session. */
export async function searchNotice(context: Context, project: string, query: Query): Promise<{ notice?: string }> {
  if (textTerms(query).length === 0) return {};
  const { cold, dropped } = (await census(context, project)).tiers;
  if (cold + dropped === 0) return {};
  return {
    notice: 'Text search reads the content of held and hot sessions, and only the titles of cold and dropped ones.',
  };
}

/** The id, as the indexes of lists hold it, and then whole. */
export function idOrder({ db }: Context) {
  return [...new Set([db.dialect.indexed(sessions.id), sessions.id])];
}

export async function sessionRows(context: Context, project: string, { query, sort, limit, cursor }: ListRequest) {
  const column = FIELD_COLUMNS[sort.field];
  const [order, beyond] = sort.descending ? [desc, sql`<`] : [asc, sql`>`];
  const [value, id] = cursor === undefined ? [] : decodeCursor(cursor, sort);
  const { db } = context;
  const plan = await planFor(context, project, query, column);
  const ordered = (where: SQL | undefined) =>
    select()
      .from(sessions)
      .where(where)
      .orderBy(order(column), ...idOrder(context).map((part) => order(part)));
  let { filter } = plan;
  const page = (where: SQL | undefined, size: number) => db.all(ordered(and(filter, where)).limit(size));

  async function firstPage(where: SQL, size: number): Promise<SessionRow[]> {
    const edge =
      plan.sifted &&
      (await db.first(
        ordered(and(listedIn(project), where))
          .limit(1)
          .offset(FIRST_STRETCH),
      ));
    if (!edge) return page(where, size);
    const stretch = sql`(${edge[SORT_VALUES[sort.field]]}, ${edge.id}) ${beyond} (${column}, ${sessions.id})`;
    const near = await page(and(where, stretch), size);
    if (near.length === size) return near;
    filter = (await plan.sifted?.()) ?? filter;
    return page(where, size);
  }

  // Sessions with a value and those without are read apart, so that both follow the index.
  const afterCursor =
    value === undefined ? isNotNull(column) : sql`(${column}, ${sessions.id}) ${beyond} (${value}, ${id})`;
  const rows = value === null ? [] : await firstPage(afterCursor, limit + 1);
  if (rows.length <= limit && !column.notNull) {
    const unknown = and(isNull(column), value === null ? sql`${sessions.id} ${beyond} ${id}` : undefined);
    rows.push(...(await page(unknown, limit + 1 - rows.length)));
  }
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    rows: rows.slice(0, limit),
    nextCursor: last ? encodeCursor(sort, [last[SORT_VALUES[sort.field]], last.id]) : null,
  };
}
