import { and, count, desc, eq, gte, isNull, max, min, type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { sumOf } from '../../lib/collections.ts';
import { routineRatings } from '../../lib/feedback/routine.ts';
import { slowThresholdOfBins } from '../../lib/rollup.ts';
import type { Policy } from '../../lib/sampling/policy.ts';
import {
  BASELINE_WINDOW_MS,
  type Baseline,
  HAS_UNREAD_RATING,
  isUnfinished,
  LATEST_SESSIONS,
  slowThreshold,
  WARMUP_AGENTS,
  WARMUP_SESSIONS,
} from '../../lib/sampling/verdict.ts';
import { HOUR, MINUTE, SECOND } from '../../lib/units.ts';
import { coveringFrom, rollupName } from '../rollups/ranges.ts';
import { getCounter } from '../settings.ts';
import { total } from '../sql/aggregates.ts';
import { type Db, select } from '../sql/db.ts';
import { facets, rollups, sessions } from '../sql/tables.ts';
import { isUnreadFacet } from './unread.ts';

/** From this many sessions on, a minute's arrivals barely move a percentile, and rollups are close enough. */
const STEADY_SESSIONS = 5000;
/** From this many on, the same holds for a few seconds' arrivals. */
const SETTLED_SESSIONS = 500;
/** A verdict never goes by a baseline that lacks more of the project's sessions than this. */
const MAX_ARRIVALS_MISSED = LATEST_SESSIONS / 20;
/** Past these, the least busy go by their project's baseline, so that a query over all of them stays small. */
const MAX_AGENTS = 1000;
const MAX_REMEMBERED = 10_000;

export type Agent = string | null;
/** Stands for the agents that have no baseline of their own. */
export const OTHER_AGENTS = undefined;

/** The state of the store that a baseline is worked out from. */
interface Moment {
  at: number;
  revision: number;
  lastKey: number;
  windowStart: number;
}

const oldestHeld = () =>
  select({ at: min(sessions.lastEventAt) })
    .from(sessions)
    .where(eq(sessions.tier, 'held'));
const newestKey = () => select({ key: max(sessions.key) }).from(sessions);

export interface ProjectBaselines {
  /** The agents that have a baseline of their own, with their recent sessions, busiest first. */
  agents: Map<Agent, number>;
  hasOthers: boolean;
  of(agent: Agent | typeof OTHER_AGENTS): Promise<Baseline>;
}

/** What is usual for each agent. The window opens 7 days before the oldest held session, whose verdict comes next. */
export class Baselines {
  private readonly remembered = new LRUCache<string, { value: { sessions: number }; moment: Moment }>({
    max: MAX_REMEMBERED,
  });

  constructor(
    private readonly policy: Policy,
    private readonly now: () => number,
  ) {}

  async ofProject(db: Db, project: string, { forVerdict = false } = {}): Promise<ProjectBaselines> {
    const at = this.now();
    const moment = {
      at,
      revision: await getCounter(db, 'revision'),
      lastKey: (await db.first(newestKey))?.key ?? 0,
      windowStart: ((await db.first(oldestHeld))?.at ?? at) - BASELINE_WINDOW_MS,
    };
    const recent = and(
      eq(sessions.project, project),
      gte(sessions.firstEventAt, moment.windowStart),
      sql`${db.driver.unindexed(sessions.listed)} = true`,
    );
    const { agents, sessions: all } = await this.remember([project], moment, forVerdict, () => agentsAmong(db, recent));
    return {
      agents,
      hasOthers: sumOf(agents.values(), (own) => own) < all,
      of: (name) => {
        const agent = name !== OTHER_AGENTS && agents.has(name) ? name : OTHER_AGENTS;
        const size = agent === OTHER_AGENTS ? all : (agents.get(agent) ?? 0);
        return this.remember([project, { agent }], moment, forVerdict, async () => {
          const latest = await this.fromSessions(db, and(recent, isOf(db, agent)), size < STEADY_SESSIONS);
          const whole = size < STEADY_SESSIONS ? latest : await this.fromRollups(db, project, agent, moment);
          const thresholds = [whole.slowFromMs, latest.slowFromMs].filter((ms) => ms !== null);
          const warmingUp = agent !== OTHER_AGENTS && whole.sessions < WARMUP_SESSIONS;
          return {
            ...whole,
            slowFromMs: thresholds.length > 0 ? Math.min(...thresholds) : null,
            warmingUp,
            routineRatings: warmingUp ? [] : latest.routineRatings,
          };
        });
      },
    };
  }

  private async remember<T extends { sessions: number }>(
    name: unknown[],
    moment: Moment,
    forVerdict: boolean,
    compute: () => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify(name);
    const known = this.remembered.get(key);
    if (known) {
      const { sessions } = known.value;
      const age = moment.at - known.moment.at;
      const lasts = sessions >= STEADY_SESSIONS ? MINUTE : sessions >= SETTLED_SESSIONS ? 2 * SECOND : 0;
      const missesMany = forVerdict && moment.lastKey - known.moment.lastKey > MAX_ARRIVALS_MISSED;
      const isCurrent = known.moment.revision === moment.revision && age < MINUTE;
      if (isCurrent || (age < lasts && !missesMany)) return known.value as T;
    }
    const value = await compute();
    this.remembered.set(key, { value, moment });
    return value;
  }

  /** Of all the sessions, or without `whole` of the latest. */
  private async fromSessions(db: Db, chosen: SQL | undefined, whole: boolean) {
    const { key, latencyMs, outcome, evidence, firstEventAt } = sessions;
    const rows = await db.all(
      select({ key, latencyMs, outcome, evidence })
        .from(sessions)
        .where(chosen)
        .orderBy(desc(firstEventAt))
        .limit(whole ? STEADY_SESSIONS : LATEST_SESSIONS),
    );
    const latest = rows.slice(0, LATEST_SESSIONS);
    const thresholds = [rows, latest]
      .map((some) => Float64Array.from(some.flatMap((row) => row.latencyMs ?? [])).sort())
      .flatMap((ascending) => slowThreshold(ascending, this.policy.slowPercentile) ?? []);
    const rated = latest.flatMap((row) => (row.evidence & HAS_UNREAD_RATING ? row.key : []));
    const ofRated = and(db.driver.among(facets.sessionKey, rated), isUnreadFacet(facets.field));
    const values = rated.length * 2 > latest.length ? await db.all(select().from(facets).where(ofRated)) : [];
    return {
      sessions: rows.length,
      slowFromMs: thresholds.length > 0 ? Math.min(...thresholds) : null,
      mostlyIncomplete: rows.filter((row) => isUnfinished(row.outcome)).length * 2 > rows.length,
      routineRatings: routineRatings(values, latest.length),
    };
  }

  private async fromRollups(db: Db, project: string, agent: Agent | typeof OTHER_AGENTS, { windowStart }: Moment) {
    const window = coveringFrom(project, 'arrived', Math.floor(windowStart / HOUR));
    const tallies = await db.all(
      select({ measure: rollups.measure, key: rollups.key, sessions: total(rollups.sessions) })
        .from(rollups)
        .where(and(window, agent === OTHER_AGENTS ? undefined : eq(rollups.agent, rollupName(agent))))
        .groupBy(rollups.measure, rollups.key),
    );
    const outcomes = tallies.filter(({ measure }) => measure === 'outcome');
    const latencies = tallies.filter(({ measure }) => measure === 'latency');
    const all = sumOf(outcomes, (tally) => tally.sessions);
    return {
      sessions: all,
      slowFromMs: slowThresholdOfBins(latencies, this.policy.slowPercentile),
      mostlyIncomplete: sumOf(outcomes, (tally) => (isUnfinished(tally.key) ? tally.sessions : 0)) * 2 > all,
    };
  }
}

function isOf({ driver }: Db, agent: Agent | typeof OTHER_AGENTS): SQL | undefined {
  if (agent === OTHER_AGENTS) return undefined;
  return agent === null ? isNull(driver.indexed(sessions.agent)) : driver.same(sessions.agent, agent);
}

/** The first agents to arrive, and any later one that has had enough sessions to be measured. */
async function agentsAmong(db: Db, recent: SQL | undefined) {
  const rows = await db.all(
    select({ agent: sessions.agent, sessions: count() })
      .from(sessions)
      .where(recent)
      .groupBy(sessions.agent)
      .orderBy(min(sessions.firstEventAt), min(sessions.key)),
  );
  const measured = rows
    .filter((row, place) => place < WARMUP_AGENTS || row.sessions >= WARMUP_SESSIONS)
    .slice(0, MAX_AGENTS)
    .sort((a, b) => b.sessions - a.sessions);
  return {
    sessions: sumOf(rows, (row) => row.sessions),
    agents: new Map(measured.map((row) => [row.agent, row.sessions])),
  };
}
