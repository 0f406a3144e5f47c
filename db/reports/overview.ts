import { and, eq, gte, lt, max, min, notInArray, type SQL, sql } from 'drizzle-orm';
import type { Overview } from '../../lib/api/reports.ts';
import { countWhile, groupBy } from '../../lib/collections.ts';
import { periodOf } from '../../lib/rollup.ts';
import { bucketSizeFor } from '../../lib/statistics.ts';
import { bucketEdges } from '../../lib/time-buckets.ts';
import { DAY, HOUR, isoTime } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { FIRST_COLUMN, total } from '../sql/aggregates.ts';
import { type Db, select } from '../sql/db.ts';
import { rollups, type SessionRow, sessions } from '../sql/tables.ts';
import { MAX_EXACT_SESSIONS } from './rolled-up.ts';
import { coveringFrom, hourlyFrom, rollupName } from './rollup-ranges.ts';
import { talliesOfRow } from './tallies.ts';

export interface OverviewRequest {
  rangeMs?: number;
  /** Null for the sessions that name no agent. */
  agent?: string | null;
  /** The IANA zone whose days the buckets follow; UTC if absent. */
  timeZone?: string;
}

/** Few enough that each mark is wide enough to click. */
const CHART_BUCKETS = 40;

/** Sums rollups by bucket. `ends` are the times at which the buckets end; later rows go in one bucket more. */
function talliesByBucket(db: Db, rows: SQL | undefined, ends: number[]) {
  const cases = ends.map((end, n) => sql`when ${rollups.hour} < ${sql.raw(`${Math.ceil(end / HOUR)} then ${n}`)}`);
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

/** The sessions that began in these hours, unless they are too many to read one by one. */
async function sessionsOfHours(db: Db, project: string, agent: OverviewRequest['agent'], hours: number[]) {
  const ofAgent = agent === undefined ? undefined : sql`coalesce(${sessions.agent}, '') = ${agent ?? ''}`;
  const rows: SessionRow[] = [];
  for (const hour of hours) {
    const within = and(gte(sessions.startedAt, hour * HOUR), lt(sessions.startedAt, (hour + 1) * HOUR));
    const found = and(eq(sessions.project, project), eq(sessions.listed, true), within, ofAgent);
    rows.push(
      ...(await db.all(
        select()
          .from(sessions)
          .where(found)
          .limit(MAX_EXACT_SESSIONS + 1 - rows.length),
      )),
    );
    if (rows.length > MAX_EXACT_SESSIONS) return undefined;
  }
  return rows;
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
  const exactEdges = bucketEdges(first * HOUR, (last + 1) * HOUR - 1, bucketMs, timeZone);
  // Rollups cannot split an hour, as midnight in India does. Such hours are read session by session, or if they hold
  // too many, each edge moves to the end of its hour.
  const splitHours = exactEdges
    .flatMap((edge) => (edge % HOUR === 0 ? [] : Math.floor(edge / HOUR)))
    .filter((hour) => hour >= first && hour <= last);
  const split = await sessionsOfHours(db, project, agent, splitHours);
  const edges = split ? exactEdges : exactEdges.map((edge) => Math.ceil(edge / HOUR) * HOUR);
  const futureFrom = (thisHour + 1) * HOUR;
  const ends = edges.slice(1).map((end) => Math.min(end, futureFrom));

  // Daily rows are far fewer, and serve where each day lies in one bucket. Today's may hold future sessions.
  const today = (Math.floor(now() / DAY) * DAY) / HOUR;
  const parts = edges.every((edge) => edge % DAY === 0)
    ? [
        and(coveringFrom(project, family, fromHour), ofAgent, lt(rollups.hour, today)),
        and(hourly, gte(rollups.hour, today)),
      ]
    : [and(hourly, split && notInArray(rollups.hour, splitHours))];
  let tallies = (split ?? []).flatMap((row) => {
    const bucket = countWhile(ends, (end) => end <= row.startedAt);
    return talliesOfRow(row).map((tally) => ({ ...tally, bucket }));
  });
  for (const part of parts) tallies = tallies.concat(await talliesByBucket(db, part, ends));

  const byBucket = groupBy(tallies, ({ bucket }) => bucket);
  const past = ends.map((end, n) => ({
    start: isoTime(edges[n] ?? 0),
    end: isoTime(end),
    ...periodOf(byBucket.get(n) ?? []),
  }));
  const future = { start: isoTime(futureFrom), end: null, ...periodOf(byBucket.get(ends.length) ?? []) };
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
