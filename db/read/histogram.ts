import { and, count, eq, max, min, type SQL, sql } from 'drizzle-orm';
import type { Histogram } from '../../lib/api/figures.ts';
import { groupBy, sumOf } from '../../lib/collections.ts';
import type { Query } from '../../lib/query/parse.ts';
import { bucketSizeFor } from '../../lib/statistics.ts';
import { DAY, HOUR, isoTime } from '../../lib/units.ts';
import { OUTCOMES } from '../../lib/vocabulary.ts';
import { FIRST_COLUMN, total } from '../sql/aggregates.ts';
import type { Context } from '../sql/context.ts';
import { select } from '../sql/db.ts';
import { rollups, sessions } from '../sql/tables.ts';
import { countsBy } from './census.ts';
import { filterFor } from './plan.ts';
import { rolledUp } from './rolled-up.ts';

const HISTOGRAM_BUCKETS = 72;

function countSessions({ db }: Context, filter: SQL, bucketMs: number) {
  const bucket = sql<number>`floor(${sessions.startedAt} / ${bucketMs})`;
  const counted = select({ bucket, key: sessions.outcome, sessions: count() }).from(sessions).where(filter);
  return db.all(counted.groupBy(FIRST_COLUMN, sessions.outcome));
}

function countRollups({ db }: Context, range: SQL | undefined, bucketMs: number) {
  const bucket = sql<number>`floor(${rollups.hour} / cast(${bucketMs / HOUR} as double precision))`;
  const counted = select({ bucket, key: rollups.key, sessions: total(rollups.sessions) }).from(rollups);
  return db.all(counted.where(and(range, eq(rollups.measure, 'outcome'))).groupBy(FIRST_COLUMN, rollups.key));
}

export async function histogram(context: Context, project: string, query: Query): Promise<Histogram> {
  const inOrder = await filterFor(context, project, query, sessions.startedAt);
  const edge = async (pick: typeof min | typeof max) =>
    (
      await context.db.first(
        select({ time: pick(sessions.startedAt) })
          .from(sessions)
          .where(inOrder),
      )
    )?.time ?? 0;
  const [first, last] = [await edge(min), await edge(max)];
  const bucketMs = bucketSizeFor(last - first, HISTOGRAM_BUCKETS);
  const rolled = bucketMs % HOUR === 0 ? await rolledUp(context, project, query) : undefined;
  const filter = rolled ? rolled.rest : await filterFor(context, project, query);
  const rows = [
    ...(rolled ? await countRollups(context, bucketMs % DAY === 0 ? rolled.covering : rolled.hourly, bucketMs) : []),
    ...(filter ? await countSessions(context, filter, bucketMs) : []),
  ];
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
