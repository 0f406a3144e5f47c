import { and, count, eq, isNotNull, max, min, type SQL, sql } from 'drizzle-orm';
import type { Histogram, Stats } from '../../lib/api/figures.ts';
import { groupBy, recordOf, sumOf } from '../../lib/collections.ts';
import type { Query } from '../../lib/query/parse.ts';
import { BIN_RATIO, latencyPercentiles, SHORTEST_MS } from '../../lib/rollup.ts';
import { bucketSizeFor, percentile } from '../../lib/statistics.ts';
import { isoTime } from '../../lib/units.ts';
import { FINDING_KINDS, OUTCOMES } from '../../lib/vocabulary.ts';
import { countWhere, FIRST_COLUMN, total } from '../sql/aggregates.ts';
import type { Context } from '../sql/context.ts';
import { select } from '../sql/db.ts';
import { facets, sessions } from '../sql/tables.ts';
import { countsBy } from './census.ts';
import { filterFor } from './filter.ts';
import { searchNotice } from './listing.ts';

const HISTOGRAM_BUCKETS = 72;
/** Percentiles of up to this many sessions are exact, and of more within 1%. */
const MAX_EXACT_SESSIONS = 50_000;

/** A session whose cost leaves out some or all of its calls. */
export const LACKS_PRICES = sql`(${sessions.costPartial} or (${sessions.costUsd} is null and ${sessions.modelCallCount} > 0))`;

async function latencies({ db }: Context, filter: SQL, matching: number): Promise<Stats['latencyMs']> {
  const { latencyMs: ms } = sessions;
  const timed = and(filter, isNotNull(db.dialect.hints?.unindexed(ms) ?? ms));
  if (matching <= MAX_EXACT_SESSIONS) {
    const rows = await db.run(select({ ms }).from(sessions).where(timed).getSQL());
    const sorted = Float64Array.from(rows, ([value]) => Number(value)).sort();
    return { p50: percentile(sorted, 50), p95: percentile(sorted, 95), p99: percentile(sorted, 99) };
  }
  const bin = sql<string>`ceil(ln(case when ${ms} < ${SHORTEST_MS} then ${SHORTEST_MS} else ${ms} end) / ${Math.log(BIN_RATIO)})`;
  return latencyPercentiles(
    await db.all(select({ key: bin, sessions: count() }).from(sessions).where(timed).groupBy(FIRST_COLUMN)),
  );
}

export async function stats(context: Context, project: string, query: Query): Promise<Stats> {
  const { db } = context;
  const filter = await filterFor(context, project, query);
  const [sums] = await db.all(
    select({
      sessions: count(),
      ...recordOf(OUTCOMES, (outcome) => countWhere(eq(sessions.outcome, outcome))),
      input: total(sessions.inputTokens),
      cached: total(sessions.cachedTokens),
      cacheWrite: total(sessions.cacheWriteTokens),
      output: total(sessions.outputTokens),
      reasoning: total(sessions.reasoningTokens),
      cost: total(sessions.costUsd),
      sampled: count(sessions.senderWeight),
      unsent: total(sql`${sessions.senderWeight} - 1`),
      priced: count(sessions.costUsd),
      unpriced: countWhere(LACKS_PRICES),
    })
      .from(sessions)
      .where(filter),
  );
  const sum = (key: keyof NonNullable<typeof sums>) => sums?.[key] ?? 0;
  const findings = and(eq(facets.project, project), db.dialect.same(facets.field, 'finding'));
  const ofSession = sql`${db.dialect.hints?.unindexed(facets.sessionKey) ?? facets.sessionKey} = ${sessions.key}`;
  const byFinding = await db.all(
    select({ key: facets.value, sessions: count() })
      .from(facets)
      .crossJoin(sessions)
      .where(and(findings, ofSession, filter))
      .groupBy(facets.value),
  );
  return {
    sessions: sum('sessions'),
    outcomes: recordOf(OUTCOMES, sum),
    findings: countsBy(FINDING_KINDS, byFinding),
    tokens: recordOf(['input', 'cached', 'cacheWrite', 'output', 'reasoning'], sum),
    costUsd: sum('priced') > 0 ? sum('cost') : null,
    costPartial: sum('priced') > 0 && sum('unpriced') > 0,
    latencyMs: await latencies(context, filter, sum('sessions')),
    ...(sum('sampled') > 0 && {
      senderSampled: { sessions: sum('sampled'), estimatedTotal: Math.round(sum('sessions') + sum('unsent')) },
    }),
    ...(await searchNotice(context, project, query)),
  };
}

export async function histogram(context: Context, project: string, query: Query): Promise<Histogram> {
  const { db } = context;
  const filter = await filterFor(context, project, query);
  const edge = async (pick: typeof min | typeof max) =>
    (
      await db.first(
        select({ time: pick(sessions.startedAt) })
          .from(sessions)
          .where(filter),
      )
    )?.time ?? 0;
  const [first, last] = [await edge(min), await edge(max)];
  const bucketMs = bucketSizeFor(last - first, HISTOGRAM_BUCKETS);
  const rows = await db.all(
    select({
      bucket: sql<number>`floor(${sessions.startedAt} / ${bucketMs})`,
      key: sessions.outcome,
      sessions: count(),
    })
      .from(sessions)
      .where(filter)
      .groupBy(FIRST_COLUMN, sessions.outcome),
  );
  const byBucket = groupBy(rows, ({ bucket }) => bucket);
  const buckets: Histogram['buckets'] = [];
  for (let n = Math.floor(first / bucketMs); rows.length > 0 && n <= last / bucketMs; n++) {
    const own = byBucket.get(n) ?? [];
    buckets.push({
      start: isoTime(n * bucketMs),
      sessions: sumOf(own, (row) => row.sessions),
      outcomes: countsBy(OUTCOMES, own),
    });
  }
  return { bucketMs, buckets };
}
