import { and, eq, inArray, lt, max, min, type SQL, sql } from 'drizzle-orm';
import type { Overview } from '../../lib/api/reports.ts';
import { chunked, countWhile, groupBy, sumOf } from '../../lib/collections.ts';
import type { Grouping } from '../../lib/query/grouping.ts';
import { parseQuery, type Query } from '../../lib/query/parse.ts';
import { dated, periodOf, spendTallies, type Tally } from '../../lib/rollup.ts';
import { bucketSizeFor } from '../../lib/statistics.ts';
import { bucketEdges } from '../../lib/time-buckets.ts';
import { DAY, HOUR, isoTime, QUARTER_HOUR } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { coveringFrom, HOURS_PER_DAY, hourlyFrom, rollupName } from '../rollups/ranges.ts';
import { spendBySlot, startTallies } from '../rollups/sums.ts';
import { activeIn, ENDED_AT, since } from '../sessions/active.ts';
import { FIRST_COLUMN, total } from '../sql/aggregates.ts';
import { type Db, select } from '../sql/db.ts';
import { rollups, type SessionRow, sessions } from '../sql/tables.ts';
import { type Coverage, coverageOf } from './coverage.ts';
import { MAX_EXACT_SESSIONS } from './rolled-up.ts';
import { splitOf } from './split.ts';

export interface OverviewRequest {
  rangeMs?: number;
  /** All sessions by default. */
  query?: Query;
  /** Splits the sessions by a field. */
  by?: Grouping;
  /** The IANA zone whose days the buckets follow; UTC if absent. */
  timeZone?: string;
}

/** Few enough that each mark is wide enough to click. */
const CHART_BUCKETS = 40;
const ROWS_AT_ONCE = 2000;

type InBucket = Tally & { bucket: number };

/** Sums rollups by bucket. `ends` are the hours at which the buckets end; later rows go in one bucket more. */
async function talliesByBucket(db: Db, rows: SQL | undefined, ends: number[]): Promise<InBucket[]> {
  const cases = ends.map((end, n) => sql`when ${rollups.hour} < ${sql.raw(`${end} then ${n}`)}`);
  const sums = await db.all(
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
  return dated('when spent', sums);
}

const negated = (tallies: InBucket[]) =>
  tallies.map((tally) => ({ ...tally, sessions: -tally.sessions, amount: -tally.amount }));

/** Adds up the tallies of one bucket, measure and key. Those that cancel out are left out. */
function netOf(tallies: InBucket[]): InBucket[] {
  return [...groupBy(tallies, ({ bucket, measure, key }) => `${bucket} ${measure} ${key}`).values()].flatMap((same) => {
    const sessions = sumOf(same, (tally) => tally.sessions);
    return same[0] && sessions > 0 ? { ...same[0], sessions, amount: sumOf(same, (tally) => tally.amount) } : [];
  });
}

/**
 * As `talliesByBucket`, for buckets of whole days in any zone. Daily rows are far fewer than hourly ones, but follow
 * UTC. So each bucket takes the UTC days nearest to it, and the hours by which its end differs are moved across.
 */
async function talliesByDays(db: Db, rows: Record<'covering' | 'hourly', SQL | undefined>, ends: number[]) {
  const midnights = ends.map((end) => Math.round(end / HOURS_PER_DAY) * HOURS_PER_DAY);
  const differing = ends.flatMap((end, n) => {
    const midnight = midnights[n] ?? end;
    return Array.from({ length: Math.abs(end - midnight) }, (_, i) => Math.min(end, midnight) + i);
  });
  const hourlyEnds = [...ends, ...midnights].sort((a, b) => a - b);
  const moved = await talliesByBucket(db, and(rows.hourly, inArray(rollups.hour, differing)), hourlyEnds);
  const placedBy = (edges: number[]) =>
    moved.map((tally) => {
      const hour = hourlyEnds[tally.bucket - 1] ?? Number.NEGATIVE_INFINITY;
      return { ...tally, bucket: countWhile(edges, (end) => end <= hour) };
    });
  return [...(await talliesByBucket(db, rows.covering, midnights)), ...placedBy(ends), ...negated(placedBy(midnights))];
}

/** What a session adds to the charts, with the time of each part. */
const partsOf = (row: SessionRow) => [
  { time: row.startedAt, tallies: startTallies(row) },
  ...spendBySlot(row, QUARTER_HOUR).map(([time, spend]) => ({ time, tallies: spendTallies(spend) })),
];

/** What rollups hold for these hours, with the time of each part, unless their sessions are too many to read. */
async function talliesOfHours(context: Context, project: string, agent: string | undefined, hours: number[]) {
  const ofAgent = agent === undefined ? undefined : eq(sessions.agent, agent);
  const found: { time: number; tallies: Tally[] }[] = [];
  let room = MAX_EXACT_SESSIONS;
  for (const hour of hours) {
    const { test, keys } = await activeIn(context, project, { from: hour * HOUR, to: (hour + 1) * HOUR });
    const active = and(sql`${sessions.key} in (${keys})`, sql`${sessions.listed}`, test, ofAgent);
    const rows = await context.db.all(
      select()
        .from(sessions)
        .where(active)
        .limit(room + 1),
    );
    room -= rows.length;
    if (room < 0) return undefined;
    found.push(...rows.flatMap(partsOf).filter(({ time }) => Math.floor(time / HOUR) === hour));
  }
  return found;
}

async function sessionsBegunIn(db: Db, hourly: SQL | undefined, hours: number[]): Promise<number> {
  const begun = and(hourly, inArray(rollups.hour, hours), eq(rollups.measure, 'outcome'));
  return (
    (
      await db.first(
        select({ sessions: total(rollups.sessions) })
          .from(rollups)
          .where(begun),
      )
    )?.sessions ?? 0
  );
}

/** The tallies of these sessions from `from` on, read one by one. */
async function talliesOfRows({ db }: Context, rows: SQL, from: number, ends: number[]): Promise<InBucket[]> {
  const found = await db.all(
    select({ key: sessions.key })
      .from(sessions)
      .where(and(rows, since(ENDED_AT, from - QUARTER_HOUR))),
  );
  let sums: InBucket[] = [];
  for (const some of chunked(found, ROWS_AT_ONCE)) {
    const read = await db.all(
      select()
        .from(sessions)
        .where(
          db.driver.among(
            sessions.key,
            some.map(({ key }) => key),
          ),
        ),
    );
    sums = netOf([
      ...sums,
      ...placed(
        read.flatMap(partsOf).filter(({ time }) => time >= from),
        ends,
      ),
    ]);
  }
  return sums;
}

function placed(parts: ReturnType<typeof partsOf>, ends: number[]): InBucket[] {
  return parts.flatMap(({ time, tallies }) => {
    const bucket = countWhile(ends, (end) => end <= time);
    return tallies.map((tally) => ({ ...tally, key: rollupName(tally.key), bucket }));
  });
}

/** The first and last hours, up to the present one, that the charts have anything for. */
async function extentOf({ db }: Context, { rolledUp, rows }: Coverage, hourly: SQL | undefined, thisHour: number) {
  if (rolledUp) {
    const past = and(hourly, lt(rollups.hour, thisHour + 1));
    const hourAt = async (end: typeof min | typeof max) =>
      (
        await db.first(
          select({ hour: end(rollups.hour) })
            .from(rollups)
            .where(past),
        )
      )?.hour ?? thisHour;
    return { first: await hourAt(min), last: await hourAt(max) };
  }
  const times = select({ first: min(sessions.startedAt), last: sql<number | null>`max(${ENDED_AT})` }).from(sessions);
  const found = await db.first(times.where(and(rows, lt(sessions.startedAt, (thisHour + 1) * HOUR))));
  const hourOf = (time: number | null | undefined) => Math.min(thisHour, Math.floor((time ?? Infinity) / HOUR));
  return { first: hourOf(found?.first), last: hourOf(found?.last) };
}

export async function overview(context: Context, project: string, request: OverviewRequest): Promise<Overview> {
  const { db, now } = context;
  const { rangeMs, query = parseQuery(''), by, timeZone } = request;
  const coverage = await coverageOf(context, project, query);
  const { rolledUp, rows } = coverage;
  const agent = rolledUp?.agent;
  const fromHour = rangeMs === undefined ? undefined : Math.floor((now() - rangeMs) / HOUR);
  const thisHour = Math.floor(now() / HOUR);
  const ofAgent = rolledUp ? (agent === undefined ? undefined : eq(rollups.agent, agent)) : sql`false`;
  const family = agent === undefined ? 'overall' : 'started';
  const hourly = and(hourlyFrom(project, family, fromHour), ofAgent);
  const { first, last } =
    fromHour === undefined ? await extentOf(context, coverage, hourly, thisHour) : { first: fromHour, last: thisHour };
  const bucketMs = Math.max(HOUR, bucketSizeFor((last - first) * HOUR, CHART_BUCKETS));
  const exactEdges = bucketEdges(first * HOUR, (last + 1) * HOUR - 1, bucketMs, timeZone);
  // Rollups cannot split an hour, as midnight in India does. Such hours are read session by session, or if they hold
  // too many, each edge moves to the end of its hour.
  const splitHours = exactEdges
    .flatMap((edge) => (edge % HOUR === 0 ? [] : Math.floor(edge / HOUR)))
    .filter((hour) => rolledUp && hour >= first && hour <= last);
  const areFew = (await sessionsBegunIn(db, hourly, splitHours)) <= MAX_EXACT_SESSIONS;
  const split = areFew ? await talliesOfHours(context, project, agent, splitHours) : undefined;
  const edges = split ? exactEdges : exactEdges.map((edge) => Math.ceil(edge / HOUR) * HOUR);
  const futureFrom = (thisHour + 1) * HOUR;
  const ends = edges.slice(1).map((end) => Math.min(end, futureFrom));

  const endHours = ends.map((end) => Math.ceil(end / HOUR));
  const covering = and(coveringFrom(project, family, fromHour), ofAgent);
  const counted =
    bucketMs >= DAY
      ? await talliesByDays(db, { covering, hourly }, endHours)
      : await talliesByBucket(db, hourly, endHours);
  // A split hour was counted whole in the bucket that it begins in.
  const recounted = split ? await talliesByBucket(db, and(hourly, inArray(rollups.hour, splitHours)), endHours) : [];
  const from = (fromHour ?? -Infinity) * HOUR;
  const read = rows ? await talliesOfRows(context, rows, from, ends) : [];
  const tallies = netOf([
    ...counted,
    ...negated(recounted),
    ...placed(split ?? [], ends),
    ...(rolledUp ? negated(read) : read),
  ]);

  const byBucket = groupBy(tallies, ({ bucket }) => bucket);
  const past = ends.map((end, n) => ({
    start: isoTime(edges[n] ?? 0),
    end: isoTime(end),
    ...periodOf(byBucket.get(n) ?? []),
  }));
  const future = { start: isoTime(futureFrom), end: null, ...periodOf(byBucket.get(ends.length) ?? []) };
  const allTime = fromHour === undefined;
  const buckets = allTime && byBucket.has(ends.length) ? [...past, future] : past;
  const bounds = { from, ends: buckets.length > ends.length ? [...ends, Infinity] : ends };
  return {
    bucketMs,
    from: allTime ? null : isoTime(fromHour * HOUR),
    to: allTime ? null : future.start,
    future: { from: future.start, sessions: future.sessions },
    total: periodOf(tallies.filter(({ bucket }) => allTime || bucket < ends.length)),
    buckets,
    split: by && (await splitOf(context, project, query, by, bounds)),
  };
}
