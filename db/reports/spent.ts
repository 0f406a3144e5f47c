import { and, not, type SQL, sql } from 'drizzle-orm';
import type { Stats } from '../../lib/api/figures.ts';
import type { TimeRange } from '../../lib/query/time-range.ts';
import { MINUTE } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { spendOf } from '../rollups/sums.ts';
import { before, ENDED_AT, since } from '../sessions/active.ts';
import { select } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';

type Spent = NonNullable<Stats['spentInRange']>;

/**
 * What these sessions spent in the range, given what they spent in `all`. Only those that reach out of it are read.
 * A minute's calls count at its last event, so a range that ends now misses none.
 */
export async function spentIn({ db }: Context, filter: SQL, { from, to }: TimeRange, all: Spent): Promise<Spent> {
  const inside = and(since(sessions.startedAt, from), before(ENDED_AT, to)) ?? sql`true`;
  const { startedAt, spanMs, costUsd, totalTokens, details } = sessions;
  const reaching = select({ startedAt, spanMs, costUsd, totalTokens, details }).from(sessions);
  const isInRange = (time: number) => time >= from && time < to;
  const spent = { ...all };
  for (const row of await db.all(reaching.where(and(filter, not(inside))))) {
    // Without slices it is either one slice, or has no times and counts at its start.
    if (!row.details.slices && isInRange(row.startedAt + (row.spanMs < MINUTE ? row.spanMs : 0))) continue;
    const slices = row.details.slices?.filter(([, last]) => isInRange(Math.floor(row.startedAt) + last)) ?? [];
    const own = spendOf(
      row,
      slices.flatMap(([, , uses]) => uses),
    );
    spent.costUsd += (own.costUsd ?? 0) - (row.costUsd ?? 0);
    spent.tokens += own.tokens.input + own.tokens.output - row.totalTokens;
  }
  // Subtracting leaves rounding errors, which must not pass an alert's threshold.
  return { ...spent, costUsd: Math.max(0, Number(spent.costUsd.toFixed(9))) };
}
