import { and, eq, gte, isNull, sql } from 'drizzle-orm';
import { distinct, sumOf } from '../../lib/collections.ts';
import { slowThresholdOfBins } from '../../lib/rollup.ts';
import type { Policy } from '../../lib/sampling/policy.ts';
import {
  BASELINE_WINDOW_MS,
  type Baseline,
  circumstancesOf,
  isUnfinished,
  reasonBits,
  slowThreshold,
} from '../../lib/sampling/verdict.ts';
import { HOUR, MINUTE, SECOND } from '../../lib/units.ts';
import { total } from './aggregates.ts';
import { type Db, select } from './db.ts';
import { coveringFrom, rollupName } from './rollup-ranges.ts';
import { getCounter } from './settings.ts';
import { rollups, type SessionRow, sessions } from './tables.ts';

/** From this many sessions on, a minute's arrivals barely move a percentile, and rollups are close enough. */
const STEADY_SESSIONS = 5000;
/** From this many on, the same holds for a few seconds' arrivals. */
const SETTLED_SESSIONS = 500;
const MAX_REMEMBERED = 10_000;

type Agent = Pick<SessionRow, 'project' | 'agent'>;
const keyOf = ({ project, agent }: Agent) => JSON.stringify([project, agent]);

export interface Standings {
  /** What a verdict would fix now. */
  circumstanceBits(row: SessionRow): number;
  /** Every reason to keep a session: as things stand while it is held, else as its verdict found. */
  keepBits(row: SessionRow): number;
}

export class Baselines {
  private readonly remembered = new Map<string, { baseline: Baseline; revision: number; at: number }>();

  constructor(
    private readonly policy: Policy,
    private readonly now: () => number,
  ) {}

  async of(db: Db, agent: Agent): Promise<Baseline> {
    const known = this.remembered.get(keyOf(agent));
    const recent = known && this.now() - known.at < MINUTE;
    if (recent && known.baseline.sessions >= STEADY_SESSIONS) return known.baseline;
    if (known && known.baseline.sessions >= SETTLED_SESSIONS && this.now() - known.at < 2 * SECOND)
      return known.baseline;
    const revision = await getCounter(db, 'revision');
    if (recent && known.revision === revision) return known.baseline;
    if (this.remembered.size >= MAX_REMEMBERED) this.remembered.clear();
    const baseline = (await this.fromSessions(db, agent)) ?? (await this.fromRollups(db, agent));
    this.remembered.set(keyOf(agent), { baseline, revision, at: this.now() });
    return baseline;
  }

  /** Answers for these rows only. */
  async standingsOf(db: Db, rows: SessionRow[]): Promise<Standings> {
    const baselines = new Map<string, Baseline>();
    for (const key of distinct(rows.map((row) => (row.tier === 'held' ? keyOf(row) : undefined)))) {
      const [project, agent] = JSON.parse(key);
      baselines.set(key, await this.of(db, { project, agent }));
    }
    const circumstanceBits = (row: SessionRow) => {
      const baseline = row.tier === 'held' ? baselines.get(keyOf(row)) : undefined;
      return baseline ? reasonBits(circumstancesOf(row, baseline, this.policy.sampleRate)) : row.verdict;
    };
    const marks = (row: SessionRow) =>
      (row.pinned ? reasonBits(['pinned']) : 0) | (row.imported ? reasonBits(['import']) : 0);
    return { circumstanceBits, keepBits: (row) => marks(row) | row.evidence | circumstanceBits(row) };
  }

  /** Undefined for an agent with too many sessions to read. */
  private async fromSessions(db: Db, { project, agent }: Agent): Promise<Baseline | undefined> {
    const { indexed, same, unindexed } = db.dialect;
    const rows = await db.all(
      select({ latencyMs: sessions.latencyMs, outcome: sessions.outcome })
        .from(sessions)
        .where(
          and(
            eq(sessions.project, project),
            agent === null ? isNull(indexed(sessions.agent)) : same(sessions.agent, agent),
            gte(sessions.firstEventAt, this.now() - BASELINE_WINDOW_MS),
            sql`${unindexed(sessions.listed)} = true`,
          ),
        )
        .limit(STEADY_SESSIONS),
    );
    if (rows.length === STEADY_SESSIONS) return undefined;
    const latencies = Float64Array.from(rows.flatMap((row) => row.latencyMs ?? [])).sort();
    return {
      sessions: rows.length,
      slowFromMs: slowThreshold(latencies, this.policy.slowPercentile),
      mostlyIncomplete: rows.filter(({ outcome }) => isUnfinished(outcome)).length * 2 > rows.length,
    };
  }

  private async fromRollups(db: Db, { project, agent }: Agent): Promise<Baseline> {
    const window = coveringFrom(project, 'arrived', Math.floor((this.now() - BASELINE_WINDOW_MS) / HOUR));
    const tallies = await db.all(
      select({ measure: rollups.measure, key: rollups.key, sessions: total(rollups.sessions) })
        .from(rollups)
        .where(and(window, eq(rollups.agent, rollupName(agent))))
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
