import { and, eq, gte, lt, max, min, type SQL, sql } from 'drizzle-orm';
import type { Overview } from '../../lib/api/reports.ts';
import { groupBy } from '../../lib/collections.ts';
import { periodOf, type Tally } from '../../lib/rollup.ts';
import { bucketSizeFor } from '../../lib/statistics.ts';
import { bucketEdges } from '../../lib/time-buckets.ts';
import { DAY, HOUR, isoTime } from '../../lib/units.ts';
import { FIRST_COLUMN, total } from '../sql/aggregates.ts';
import type { Context } from '../sql/context.ts';
import { type Db, select } from '../sql/db.ts';
import { coveringFrom, hourlyFrom, rollupName } from '../sql/rollup-ranges.ts';
import { rollups } from '../sql/tables.ts';
import type { OverviewRequest } from '../store.ts';

/** Few enough that each mark is wide enough to click. */
const CHART_BUCKETS = 40;

/** Sums rollups by bucket. `ends` are the hours at which the buckets end; later rows go in one bucket more. */
function talliesByBucket(db: Db, rows: SQL | undefined, ends: number[]) {
  const cases = ends.map((end, n) => sql`when ${rollups.hour} < ${sql.raw(`${end} then ${n}`)}`);
  return db.all(
    select({
      bucket: sql<number>`case ${sql.join(cases, sql` `)} else ${sql.raw(String(ends.length))} end`,
      measure: rollups.measure,
      key: rollups.key,
      sessions: total(rollups.sessions),
      amount: total(rollups.amount),
    })
      .from(rollups)
      .where(rows)
      .groupBy(FIRST_COLUMN, rollups.measure, rollups.key),
  );
}

export async function overview({ db, now }: Context, project: string, request: OverviewRequest): Promise<Overview> {
  const { rangeMs, agent, timeZone } = request;
  const fromHour = rangeMs === undefined ? undefined : Math.floor((now() - rangeMs) / HOUR);
  const thisHour = Math.floor(now() / HOUR);
  const ofAgent = agent === undefined ? undefined : eq(rollups.agent, rollupName(agent));
  const family = agent === undefined ? 'overall' : 'started';
  const hourly = and(hourlyFrom(project, family, fromHour), ofAgent);
  const pastHour = async (pick: typeof min | typeof max) => {
    const hours = select({ hour: pick(rollups.hour) }).from(rollups);
    return (await db.first(hours.where(and(hourly, lt(rollups.hour, thisHour + 1)))))?.hour ?? thisHour;
  };
  const first = fromHour ?? (await pastHour(min));
  const last = fromHour === undefined ? await pastHour(max) : thisHour;
  const bucketMs = Math.max(HOUR, bucketSizeFor((last - first) * HOUR, CHART_BUCKETS));
  // Rollups cannot split an hour, so a local midnight within one moves to that hour's end.
  const edges = bucketEdges(first * HOUR, last * HOUR, bucketMs, timeZone).map((edge) => Math.ceil(edge / HOUR));
  const ends = edges.slice(1).map((end) => Math.min(end, thisHour + 1));

  // Daily rows are far fewer, and serve where each day lies in one bucket. Today's may hold future sessions.
  const today = (Math.floor(now() / DAY) * DAY) / HOUR;
  const wholeDays = edges.every((edge) => (edge * HOUR) % DAY === 0);
  const rows = wholeDays
    ? [
        and(coveringFrom(project, family, fromHour), ofAgent, lt(rollups.hour, today)),
        and(hourly, gte(rollups.hour, today)),
      ]
    : [hourly];
  let tallies: (Tally & { bucket: number })[] = [];
  for (const part of rows) tallies = tallies.concat(await talliesByBucket(db, part, ends));

  const byBucket = groupBy(tallies, ({ bucket }) => bucket);
  const past = ends.map((end, n) => ({
    start: isoTime((edges[n] ?? first) * HOUR),
    end: isoTime(end * HOUR),
    ...periodOf(byBucket.get(n) ?? []),
  }));
  const future = { start: isoTime((thisHour + 1) * HOUR), end: null, ...periodOf(byBucket.get(ends.length) ?? []) };
  const allTime = fromHour === undefined;
  return {
    bucketMs,
    from: allTime ? null : isoTime(fromHour * HOUR),
    to: allTime ? null : future.start,
    future: { from: future.start, sessions: future.sessions },
    total: periodOf(tallies.filter(({ bucket }) => allTime || bucket < ends.length)),
    buckets: allTime && future.sessions > 0 ? [...past, future] : past,
  };
}
