import { and, type Column, count, desc, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { Groups } from '../../lib/api/reports.ts';
import { recordOf } from '../../lib/collections.ts';
import { FIELDS, type FieldInfo, quoteValue } from '../../lib/query/fields.ts';
import { type Grouping, RANGE_STARTS } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import type { Tally } from '../../lib/rollup.ts';
import { DAY, isoTime } from '../../lib/units.ts';
import { OUTCOMES } from '../../lib/vocabulary.ts';
import { countWhere, FIRST_COLUMN, total } from '../sql/aggregates.ts';
import type { Context } from '../sql/context.ts';
import { select } from '../sql/db.ts';
import { facets, rollups, sessions } from '../sql/tables.ts';
import type { GroupRequest } from '../store.ts';
import { columnOf, compileQuery } from './filter.ts';
import { filterFor } from './plan.ts';
import { rolledUp } from './rolled-up.ts';
import { LACKS_PRICES } from './stats.ts';
import { searchNotice } from './summaries.ts';

const FIGURES = {
  sessions: count(),
  ...recordOf(OUTCOMES, (outcome) => countWhere(eq(sessions.outcome, outcome))),
  costUsd: sql<number | null>`sum(${sessions.costUsd})`,
  unpriced: countWhere(LACKS_PRICES),
  tokens: total(sessions.totalTokens),
  meanLatencyMs: sql<number | null>`avg(${sessions.latencyMs})`,
};

type Figures = { [Name in keyof typeof FIGURES]: (typeof FIGURES)[Name]['_']['type'] };

function groupOf(key: string | null, query: string, figures: Figures): Groups['groups'][number] {
  const { sessions, costUsd, unpriced, tokens, meanLatencyMs } = figures;
  const outcomes = recordOf(OUTCOMES, (outcome) => figures[outcome]);
  return { key, query, sessions, outcomes, costUsd, costPartial: unpriced > 0, tokens, meanLatencyMs };
}

/** For fields whose groups are known beforehand: each group's key, and the term that finds it. */
function fixedGroups({ field }: Grouping): { key: string | null; query: string }[] | undefined {
  const { words }: FieldInfo = FIELDS[field];
  const absent = { key: null, query: `-${field}:*` };
  if (field === 'kept' || field === 'pinned') {
    return [...(words ?? []).map((key) => ({ key, query: `${field}:${key}` })), ...(field === 'kept' ? [absent] : [])];
  }
  const ranges = RANGE_STARTS[field]?.map((start, i, starts) => {
    const end = starts[i + 1];
    return end
      ? { key: `${start} to under ${end}`, query: `${field}:>=${start} ${field}:<${end}` }
      : { key: `${start} or more`, query: `${field}:>=${start}` };
  });
  return ranges && [...ranges, absent];
}

async function groupsByValue({ db }: Context, filter: SQL, { field, name }: Grouping, limit: number) {
  const column = columnOf(field);
  const value = field === 'started' ? sql`floor(${sessions.startedAt} / ${DAY})` : (column ?? sql`own.value`);
  const figures = select({ key: sql<string | number | null>`${value}`, ...FIGURES });
  // A session can have the same value twice, and counts once.
  const own = sql`(select distinct ${sessions.key} as session_key, ${facets.value} as value from ${sessions}
    left join ${facets} on ${facets.sessionKey} = ${sessions.key} and ${facets.field} = ${name} where ${filter}) own`;
  const all = column
    ? figures.from(sessions).where(filter).$dynamic()
    : figures.from(own).crossJoin(sessions).where(sql`own.session_key = ${sessions.key}`).$dynamic();
  const rows = await db.all(
    all.groupBy(FIRST_COLUMN).orderBy(desc(count()), sql`${FIRST_COLUMN} nulls first`).limit(limit),
  );
  const written = /[\s:()]/.test(name) ? name.replace(/\.(.*)/s, '."$1"') : name;
  return rows.map((row) => {
    const key = typeof row.key === 'number' ? isoTime(row.key * DAY).slice(0, 10) : row.key;
    return groupOf(key, key === null ? `-${written}:*` : `${written}:${quoteValue(key)}`, row);
  });
}

/** Every page that offers a choice of agents asks for this. */
async function groupsByAgent({ db }: Context, range: SQL | undefined, limit: number) {
  const sumWhere = (field: Column, measure: Tally['measure'], ...keys: string[]) =>
    sql<number>`coalesce(sum(${field}) filter (where ${and(eq(rollups.measure, measure), keys.length > 0 ? inArray(rollups.key, keys) : undefined)}), 0)`;
  const all = sumWhere(rollups.sessions, 'outcome');
  const rows = await db.all(
    select({
      agent: rollups.agent,
      sessions: all,
      ...recordOf(OUTCOMES, (outcome) => sumWhere(rollups.sessions, 'outcome', outcome)),
      costUsd: sql<
        number | null
      >`case when ${sumWhere(rollups.sessions, 'priced')} > 0 then ${sumWhere(rollups.amount, 'cost')} end`,
      unpriced: sumWhere(rollups.sessions, 'cost', 'partial'),
      tokens: sumWhere(rollups.amount, 'tokens', 'input', 'output'),
      meanLatencyMs: sql<
        number | null
      >`${sumWhere(rollups.amount, 'latency')} / nullif(${sumWhere(rollups.sessions, 'latency')}, 0)`,
    })
      .from(rollups)
      .where(range)
      .groupBy(rollups.agent)
      .orderBy(desc(all), rollups.agent)
      .limit(limit),
  );
  return rows.map((row) => groupOf(row.agent || null, row.agent ? `agent:${quoteValue(row.agent)}` : '-agent:*', row));
}

async function allGroups(context: Context, project: string, { query, by, limit }: GroupRequest) {
  const rolled = by.field === 'agent' ? await rolledUp(context, project, query) : undefined;
  if (rolled && !rolled.rest) return groupsByAgent(context, rolled.byAgent, limit);
  const filter = await filterFor(context, project, query);
  const fixed = fixedGroups(by);
  if (!fixed) return groupsByValue(context, filter, by, limit);
  const found: Groups['groups'] = [];
  for (const group of fixed) {
    const own = and(filter, (await compileQuery(context, project, parseQuery(group.query))).test);
    const figures = await context.db.first(select(FIGURES).from(sessions).where(own));
    if (figures?.sessions) found.push(groupOf(group.key, group.query, figures));
  }
  return found.sort((a, b) => b.sessions - a.sessions);
}

export async function groups(context: Context, project: string, request: GroupRequest): Promise<Groups> {
  const { query, limit } = request;
  const found = await allGroups(context, project, { ...request, limit: limit + 1 });
  return {
    groups: found.slice(0, limit),
    more: found.length > limit,
    ...(await searchNotice(context, project, query)),
  };
}

const MAX_KEYED_FIELDS = 500;

/** Hops from one field to the next along the index, however many values each has. */
export async function keyedFields({ db }: Context, project: string): Promise<string[]> {
  const field = sql<string>`${db.dialect.indexed(facets.field)}`;
  const fields: string[] = [];
  for (let after: string | undefined = ''; after !== undefined && fields.length < MAX_KEYED_FIELDS; ) {
    const later: SQL | undefined = and(eq(facets.project, project), sql`${field} > ${after}`);
    after = (await db.first(select({ field }).from(facets).where(later).orderBy(FIRST_COLUMN).limit(1)))?.field;
    if (after && /^\w+\./.test(after)) fields.push(after);
  }
  return fields;
}
