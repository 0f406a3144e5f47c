import { and, eq, max, min, sql } from 'drizzle-orm';
import type { Overview } from '../../lib/api/reports.ts';
import { groupBy } from '../../lib/collections.ts';
import { periodOf } from '../../lib/rollup.ts';
import { bucketSizeFor } from '../../lib/statistics.ts';
import { HOUR, isoTime } from '../../lib/units.ts';
import { FIRST_COLUMN, total } from '../sql/aggregates.ts';
import type { Context } from '../sql/context.ts';
import { select } from '../sql/db.ts';
import { coveringFrom, HOURS_PER_DAY, hourlyFrom, rollupName } from '../sql/rollup-ranges.ts';
import { rollups } from '../sql/tables.ts';
import type { OverviewRequest } from '../store.ts';

const CHART_BUCKETS = 60;

export async function overview({ db, now }: Context, project: string, request: OverviewRequest): Promise<Overview> {
  const { rangeMs, agent } = request;
  const fromHour = rangeMs === undefined ? undefined : Math.floor((now() - rangeMs) / HOUR);
  const ofAgent = agent === undefined ? undefined : eq(rollups.agent, rollupName(agent));
  const family = agent === undefined ? 'overall' : 'started';
  const hourly = and(hourlyFrom(project, family, fromHour), ofAgent);
  const edge = async (pick: typeof min | typeof max) =>
    (
      await db.first(
        select({ hour: pick(rollups.hour) })
          .from(rollups)
          .where(hourly),
      )
    )?.hour;
  const thisHour = Math.floor(now() / HOUR);
  const first = fromHour ?? (await edge(min)) ?? thisHour;
  const last = Math.max((await edge(max)) ?? thisHour, fromHour === undefined ? first : thisHour);
  const hours = Math.max(1, bucketSizeFor((last - first) * HOUR, CHART_BUCKETS) / HOUR);
  const tallies = await db.all(
    select({
      bucket: sql<number>`floor(${rollups.hour} / cast(${hours} as double precision))`,
      measure: rollups.measure,
      key: rollups.key,
      sessions: total(rollups.sessions),
      amount: total(rollups.amount),
    })
      .from(rollups)
      .where(hours % HOURS_PER_DAY === 0 ? and(coveringFrom(project, family, fromHour), ofAgent) : hourly)
      .groupBy(FIRST_COLUMN, rollups.measure, rollups.key),
  );
  const byBucket = groupBy(tallies, (tally) => tally.bucket);
  const buckets: Overview['buckets'] = [];
  for (let n = Math.floor(first / hours); n <= last / hours; n++) {
    buckets.push({ start: isoTime(n * hours * HOUR), ...periodOf(byBucket.get(n) ?? []) });
  }
  return {
    bucketMs: hours * HOUR,
    from: fromHour === undefined ? null : isoTime(fromHour * HOUR),
    total: periodOf(tallies),
    buckets,
  };
}
