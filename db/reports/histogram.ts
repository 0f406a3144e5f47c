import { and, count, eq, gte, lt, max, min, notInArray, type SQL, sql } from 'drizzle-orm';
import type { Histogram } from '../../lib/api/figures.ts';
import { distinct, groupBy, sumOf } from '../../lib/collections.ts';
import { layOutBuckets, longPauses, MIN_PAUSE_MS, type Stretch } from '../../lib/histogram.ts';
import type { Query } from '../../lib/query/parse.ts';
import { DAY, HOUR, isoTime } from '../../lib/units.ts';
import { OUTCOMES } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { countsBy } from '../rollups/tier-counts.ts';
import { filterFor } from '../sessions/plan.ts';
import { FIRST_COLUMN, total } from '../sql/aggregates.ts';
import { select } from '../sql/db.ts';
import { rollups, sessions } from '../sql/tables.ts';
import { type RolledUp, rolledUp } from './rolled-up.ts';

/** The sessions that a query matches, in the forms that suit each way of reading them. */
interface Matches {
  filter: SQL;
  inOrder: SQL;
  rolled: RolledUp | undefined;
}

/** Sessions of one outcome that began in the slot of time from `time` on. */
interface Slot {
  time: number;
  key: string;
  sessions: number;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? Math.abs(a) : commonDivisor(b, a % b));

async function countSessions({ db }: Context, filter: SQL | undefined, slotMs: number): Promise<Slot[]> {
  if (!filter) return [];
  const slot = sql<number>`floor(${sessions.startedAt} / cast(${slotMs} as double precision))`;
  const counted = select({ slot, key: sessions.outcome, sessions: count() }).from(sessions).where(filter);
  const rows = await db.all(counted.groupBy(FIRST_COLUMN, sessions.outcome));
  return rows.map((row) => ({ ...row, time: row.slot * slotMs }));
}

async function countRollups({ db }: Context, range: SQL | undefined): Promise<Slot[]> {
  const counted = select({ hour: rollups.hour, key: rollups.key, sessions: total(rollups.sessions) }).from(rollups);
  const rows = await db.all(
    counted.where(and(range, eq(rollups.measure, 'outcome'))).groupBy(FIRST_COLUMN, rollups.key),
  );
  return rows.filter((row) => row.sessions > 0).map((row) => ({ ...row, time: row.hour * HOUR }));
}

/** Counts in slots so short that none lies across one of the edges. */
async function countSlots(context: Context, matches: Matches, bucketMs: number, edges: number[]): Promise<Slot[]> {
  const { filter, rolled } = matches;
  const slotMs = edges.reduce(commonDivisor, bucketMs);
  if (!rolled || bucketMs < HOUR) return countSessions(context, filter, slotMs);
  // Where midnight is not on the hour, as in India, a rollup's hour lies in two buckets. Its sessions are read singly.
  const split = edges.filter((edge) => edge % HOUR !== 0).map((edge) => Math.floor(edge / HOUR));
  const whole = slotMs % DAY === 0 ? rolled.covering : and(rolled.hourly, notInArray(rollups.hour, split));
  const slots = await countRollups(context, whole);
  // One statement for each range, since SQLite uses no index for many ranges joined by `or`.
  const splitHours = distinct(split).filter((hour) => hour >= (rolled.firstHour ?? hour));
  for (const rest of [rolled.rest, ...splitHours.map((hour) => rolled.begunIn(hour))])
    slots.push(...(await countSessions(context, rest, slotMs)));
  return slots;
}

const startedIn = (from: number | undefined, to: number | undefined) =>
  and(
    from === undefined ? undefined : gte(sessions.startedAt, from),
    to === undefined ? undefined : lt(sessions.startedAt, to),
  );

/** When the first and the last of the sessions began. Asked apart, each is one step in an index. */
async function stretchOf({ db }: Context, filter: SQL | undefined): Promise<Stretch | undefined> {
  const edge = async (pick: typeof min | typeof max) =>
    (
      await db.first(
        select({ time: pick(sessions.startedAt) })
          .from(sessions)
          .where(filter),
      )
    )?.time ?? null;
  const first = await edge(min);
  const last = await edge(max);
  return first === null || last === null ? undefined : { first, last };
}

/** The times in which the sessions lie, apart from the long pauses between them. */
async function stretchesOf(context: Context, matches: Matches): Promise<Stretch[]> {
  const whole = await stretchOf(context, matches.inOrder);
  if (!whole) return [];
  if (whole.last - whole.first < MIN_PAUSE_MS) return [whole];
  const days = (await countSlots(context, matches, DAY, [])).map(({ time }) => Math.floor(time / DAY) * DAY);
  const cuts = longPauses(days);
  if (cuts.length === 0) return [whole];
  const stretches: Stretch[] = [];
  for (let n = 0; n <= cuts.length; n++) {
    const stretch = await stretchOf(context, and(matches.inOrder, startedIn(cuts[n - 1], cuts[n])));
    if (stretch) stretches.push(stretch);
  }
  return stretches;
}

export async function histogram(
  context: Context,
  project: string,
  query: Query,
  timeZone?: string,
): Promise<Histogram> {
  const matches = {
    filter: await filterFor(context, project, query),
    inOrder: await filterFor(context, project, query, sessions.startedAt),
    rolled: await rolledUp(context, project, query),
  };
  const { bucketMs, buckets } = layOutBuckets(await stretchesOf(context, matches), timeZone);
  const edges = buckets.flatMap(({ start, end }) => [start, end]);
  const slots = buckets.length > 0 ? await countSlots(context, matches, bucketMs, [...new Set(edges)]) : [];
  const byBucket = groupBy(slots, ({ time }) => buckets.findLastIndex(({ start }) => start <= time));
  return {
    bucketMs,
    buckets: buckets.map(({ start, end, folded }, n) => {
      const own = byBucket.get(n) ?? [];
      const counts = { sessions: sumOf(own, (slot) => slot.sessions), outcomes: countsBy(OUTCOMES, own) };
      return { start: isoTime(start), end: isoTime(end), folded, ...counts };
    }),
  };
}
