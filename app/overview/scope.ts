import type { Overview, Period } from '../../lib/api/reports.ts';
import type { SetupChange } from '../../lib/changes/api.ts';
import { placeOf, setupPhrases } from '../../lib/changes/wording.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { activeBetween, boundTerm, queryTime, startedBetween } from '../../lib/query/write.ts';
import { DAY, isoTime } from '../../lib/units.ts';
import { withParams } from '../_api/client.ts';
import type { Column } from '../_charts/series.ts';
import { formatTime, formatUtc } from '../_lib/format.ts';

/** Some figures, and the way to the sessions that they count. */
export interface Scope {
  period: Period;
  /** To those that began in the period. */
  href: (term?: string, sort?: string) => string;
  /** To those that were at work in it, which its cost and tokens come from. */
  activeHref: Scope['href'];
}

export interface Scopes {
  total: Scope;
  buckets: Scope[];
  columns: Column[];
  split: Overview['split'];
  /** The sessions dated after the present hour, which only all time counts. */
  future: { sessions: number; counted: boolean; href: string };
}

/** An agent's name, null for the sessions that name none, or undefined for all. */
export type AgentChoice = string | null | undefined;

const DAYS = { month: 'short', day: 'numeric' } as const;
const MINUTES = { ...DAYS, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

const isMidnight = (time: number) => new Date(time).setHours(0, 0, 0, 0) === time;

function formatSpan(start: number, end: number): string {
  const year = new Date(start).getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  const wholeDays = isMidnight(start) && isMidnight(end);
  const format = new Intl.DateTimeFormat(undefined, { ...(wholeDays ? DAYS : MINUTES), year });
  return format.formatRange(start, wholeDays ? end - 1 : end);
}

const timeOfDay = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

/** Over several days only the first bucket of each local day is named. Within a day or two, the others get their time. */
function tickOf(start: number, previous: number | undefined, rangeMs: number): string | null {
  const opensDay = previous === undefined ? isMidnight(start) : !sameDay(start, previous);
  if (opensDay || (previous === undefined && rangeMs <= 2 * DAY)) return formatTime(isoTime(start), 'day');
  return rangeMs <= 2 * DAY ? timeOfDay.format(start) : null;
}

const sameDay = (a: number, b: number) => new Date(a).toDateString() === new Date(b).toDateString();

/** `q` is the query that the figures are of. */
export function scopesOf(overview: Overview, q: string, changes: SetupChange[]): Scopes {
  const { total, buckets, bucketMs, from, to, future, split } = overview;
  const hrefWithin =
    (time: string | null): Scope['href'] =>
    (term, sort) =>
      withParams('/', { q: narrowQuery(q, term, time), sort });
  const hrefsBetween = (start: number, end: number) => ({
    href: hrefWithin(startedBetween(start, end)),
    activeHref: hrefWithin(activeBetween(start, end)),
  });
  const later = (field: 'started' | 'active') => hrefWithin(boundTerm(field, '>=', queryTime(Date.parse(future.from))));
  const futureHrefs = { href: later('started'), activeHref: later('active') };
  const allTimeHrefs = { href: hrefWithin(null), activeHref: hrefWithin(null) };
  const rangeStart = from === null ? -Infinity : Date.parse(from);
  const starts = buckets.map(({ start }) => Date.parse(start));
  const steps = buckets.map((period, n): { scope: Scope; column: Column } => {
    const key = period.start;
    if (period.end === null)
      return { scope: { period, ...futureHrefs }, column: { key, tick: 'Later', label: 'Dated in the future' } };
    // The range may begin inside the first bucket, which then counts only that part.
    const start = Math.max(Date.parse(period.start), rangeStart);
    const end = Date.parse(period.end);
    const tick = tickOf(start, starts[n - 1], buckets.length * bucketMs);
    const events = changes.flatMap((change) => {
      const at = Date.parse(change.at);
      return at >= start && at < end ? `${placeOf(change)}: ${setupPhrases(change).join(', ')}` : [];
    });
    return {
      scope: { period, ...hrefsBetween(start, end) },
      column: {
        key,
        tick,
        label: formatSpan(start, end),
        title: formatUtc(isoTime(start)),
        ...(events.length > 0 && { events }),
      },
    };
  });
  return {
    total: { period: total, ...(to === null ? allTimeHrefs : hrefsBetween(rangeStart, Date.parse(to))) },
    buckets: steps.map(({ scope }) => scope),
    columns: steps.map(({ column }) => column),
    split,
    future: { sessions: future.sessions, counted: to === null, href: futureHrefs.href() },
  };
}
