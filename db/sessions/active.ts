import { and, eq, gte, lt, min, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import type { FieldTerm, Query } from '../../lib/query/parse.ts';
import type { TimeRange } from '../../lib/query/time-range.ts';
import type { Context } from '../context.ts';
import type { Condition } from '../sql/backend.ts';
import { select } from '../sql/db.ts';
import { IS_LONG, LONG_MS, sessions } from '../sql/tables.ts';
import { listedIn } from './population.ts';

/*
 * The query field `active:`. A session that was active in a range began in it or shortly before it, or is one of the
 * few long ones, which have an index of their own. So an ordinary session's new turn changes no index for this.
 */

export const isActiveTerm = (term: Query): term is FieldTerm & { field: 'active' } =>
  term.type === 'field' && term.field === 'active';

export const ENDED_AT = sql`(${sessions.startedAt} + ${sessions.spanMs})`;

export const since = (time: SQLWrapper, from: number) => (Number.isFinite(from) ? gte(time, from) : undefined);
export const before = (time: SQLWrapper, to: number) => (Number.isFinite(to) ? lt(time, to) : undefined);

/** Conditions that an index serves, which between them hold the sessions that began before `to` and ended at `from` or later. */
function candidates(project: string, { from, to }: TimeRange) {
  const { startedAt } = sessions;
  return {
    recent: and(listedIn(project), since(startedAt, from - LONG_MS), before(startedAt, to)),
    long: Number.isFinite(from)
      ? and(eq(sessions.project, project), IS_LONG, lt(startedAt, from - LONG_MS), gte(ENDED_AT, from))
      : sql`false`,
  };
}

/** Of the sessions that began before the range and ended after it, those with an event in it. */
async function activeThroughout({ db }: Context, project: string, { from, to }: TimeRange): Promise<number[]> {
  const { key, startedAt, details } = sessions;
  const keys: number[] = [];
  for (const candidate of Object.values(candidates(project, { from, to: from }))) {
    const rows = select({ key, startedAt, details }).from(sessions);
    for (const row of await db.all(rows.where(and(candidate, gte(ENDED_AT, to))))) {
      const origin = Math.floor(row.startedAt);
      const overlaps = row.details.slices?.some(([first, last]) => origin + first < to && origin + last >= from);
      if (overlaps ?? true) keys.push(row.key);
    }
  }
  return keys;
}

/** The sessions with an event in the range. Its `bound` is on the sessions' start. */
export async function activeIn(context: Context, project: string, range: TimeRange): Promise<Required<Condition>> {
  const { db } = context;
  const { from, to } = range;
  const { recent, long } = candidates(project, range);
  const start = sql`${db.driver.unindexed(sessions.startedAt)}`;
  const tests: (SQL | undefined)[] = [from < to ? before(start, to) : sql`false`];
  let earliest = from;
  if (Number.isFinite(from)) {
    const oldest = select({ start: min(sessions.startedAt) }).from(sessions);
    earliest = (await db.first(oldest.where(long)))?.start ?? from - LONG_MS;
    // PostgreSQL chooses its indexes by the second test, which the first implies.
    tests.push(gte(ENDED_AT, from), or(gte(start, from - LONG_MS), IS_LONG));
    if (Number.isFinite(to) && from < to) {
      const throughout = db.driver.among(sessions.key, await activeThroughout(context, project, range));
      tests.push(or(gte(start, from), lt(ENDED_AT, to), throughout));
    }
  }
  const keysWhere = (condition: SQL | undefined) => sql`select ${sessions.key} from ${sessions} where ${condition}`;
  return {
    test: and(...tests) ?? sql`true`,
    keys: sql`${keysWhere(recent)} union all ${keysWhere(long)}`,
    bound: and(since(sessions.startedAt, earliest), before(sessions.startedAt, to)) ?? sql`true`,
  };
}
