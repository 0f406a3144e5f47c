import type { Store } from '../../db/store.ts';
import type { AlertRule } from '../../lib/alerts/api.ts';
import { invalid } from '../../lib/errors.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { isoTime, parseDuration } from '../../lib/units.ts';

export interface Reading {
  /** Null for a rate with too few sessions. */
  value: number | null;
  sessions: number;
  /** For a rate. */
  baseSessions?: number;
  /** Lists the sessions measured, also when it is run later. */
  query: string;
}

function inWindow({ window, delay }: AlertRule, now: number, ...queries: string[]): string {
  const end = now - (parseDuration(delay) ?? 0);
  const start = end - (parseDuration(window) ?? 0);
  const bracketed = queries.filter((query) => query.trim()).map((query) => `(${query})`);
  return [`active:>${isoTime(start)}`, `active:<=${isoTime(end)}`, ...bracketed].join(' ');
}

/** Throws `invalid` for what the schema cannot see. */
export function checkRule(rule: AlertRule, now: number): void {
  const { measure, above, below, query, baseQuery } = rule;
  if ((above === null) === (below === null)) throw invalid('Give either above or below, as the threshold.');
  if (below === 0) throw invalid('below: nothing is under 0. To be told when there are no sessions, use 1.');
  if (measure === 'rate' && ((above ?? 0) >= 1 || (below ?? 0) > 1))
    throw invalid('A rate runs from 0 to 1, so this threshold cannot be passed. Write 5% as 0.05.');
  if (measure !== 'rate' && baseQuery.trim()) throw invalid('baseQuery: only a rate has one. Add it to the query.');
  // Each query is also parsed alone. Otherwise a stray bracket could escape the time window that is added around it.
  for (const text of [query, baseQuery, inWindow(rule, now, baseQuery, query)]) parseQuery(text);
}

export async function measureRule(
  store: Pick<Store, 'reports'>,
  project: string,
  rule: AlertRule,
  now: number,
): Promise<Reading> {
  const query = inWindow(rule, now, rule.baseQuery, rule.query);
  const { sessions, spentInRange } = await store.reports.stats(project, parseQuery(query));
  if (rule.measure !== 'rate')
    return { value: rule.measure === 'cost' ? (spentInRange?.costUsd ?? 0) : sessions, sessions, query };
  const base = await store.reports.stats(project, parseQuery(inWindow(rule, now, rule.baseQuery)));
  // Sessions can be deleted between the two reads.
  const baseSessions = Math.max(sessions, base.sessions);
  return { value: baseSessions < rule.minSessions ? null : sessions / baseSessions, sessions, baseSessions, query };
}

export const passes = ({ above, below }: AlertRule, value: number) =>
  value > (above ?? Infinity) || value < (below ?? -Infinity);
