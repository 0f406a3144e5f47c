import { and, eq, gte, lt, type SQL, sql } from 'drizzle-orm';
import type { Query } from '../../lib/query/parse.ts';
import { HOUR } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { coveringFrom, hourlyFrom, rollupName } from '../rollups/ranges.ts';
import { countByTier } from '../rollups/tier-counts.ts';
import { filterFor } from '../sessions/plan.ts';
import { listedIn } from '../sessions/population.ts';
import { rollups, sessions } from '../sql/tables.ts';

/** Up to this many sessions are read one by one, and their percentiles are exact; of more, within 1%. */
export const MAX_EXACT_SESSIONS = 5000;

/** A query's sessions in two parts: the whole hours, as conditions on rollups, and the rest. */
export interface RolledUp {
  /** The query is empty. */
  isEverything: boolean;
  hourly: SQL | undefined;
  /** The same sessions in fewer rows, some of which cover a day. */
  covering: SQL | undefined;
  byAgent: SQL | undefined;
  /** The sessions before the first whole hour, if the query has a start. */
  rest: SQL | undefined;
  firstHour: number | undefined;
  /** The sessions of one of the whole hours. */
  begunIn(hour: number): SQL | undefined;
}

function startOf({ now }: Context, term: Query): number | undefined {
  if (term.type !== 'field' || term.field !== 'started' || !term.comparison.startsWith('>')) return undefined;
  if (term.operand.type === 'ago') return now() - term.operand.ms;
  return term.operand.type === 'number' ? term.operand.number : undefined;
}

/** Rollups cannot tell apart long names that begin alike. */
export const isWholeInRollups = (name: string) => rollupName(`${name}..`).length > name.length + 1;

export function agentOf(term: Query): string | undefined {
  const name = term.type === 'field' && term.field === 'agent' && term.operand.type === 'text' && term.operand.text;
  return name && isWholeInRollups(name) ? name : undefined;
}

/** Undefined unless the project is large, and the query asks for no more than an agent and a start, as pages do at first. */
export async function rolledUp(context: Context, project: string, query: Query): Promise<RolledUp | undefined> {
  const terms = query.type === 'and' ? query.terms : [query];
  const starts = terms.flatMap((term) => startOf(context, term) ?? []);
  const agents = terms.flatMap((term) => agentOf(term) ?? []);
  if (starts.length + agents.length < terms.length) return undefined;
  if ((await countByTier(context, project)).sessions <= MAX_EXACT_SESSIONS) return undefined;
  const hour = starts.length > 0 ? Math.floor(Math.max(...starts) / HOUR) + 1 : undefined;
  const ofAgent = and(...agents.map((agent) => eq(rollups.agent, agent)));
  const family = ofAgent ? 'started' : 'overall';
  return {
    isEverything: terms.length === 0,
    hourly: and(hourlyFrom(project, family, hour), ofAgent),
    covering: and(coveringFrom(project, family, hour), ofAgent),
    byAgent: and(coveringFrom(project, 'started', hour), ofAgent),
    firstHour: hour,
    begunIn: (whole) =>
      and(
        listedIn(project),
        gte(sessions.startedAt, whole * HOUR),
        lt(sessions.startedAt, (whole + 1) * HOUR),
        ...agents.map((agent) => sql`${context.db.driver.unindexed(sessions.agent)} = ${agent}`),
      ),
    rest:
      hour === undefined
        ? undefined
        : and(await filterFor(context, project, query, sessions.startedAt), lt(sessions.startedAt, hour * HOUR)),
  };
}
