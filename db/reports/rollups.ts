import { and, eq, sql } from 'drizzle-orm';
import { distinct } from '../../lib/collections.ts';
import type { Tally } from '../../lib/rollup.ts';
import { HOUR } from '../../lib/units.ts';
import { removeSetting } from '../control/settings.ts';
import { sessionBatches } from '../sessions/batches.ts';
import type { Db } from '../sql/db.ts';
import { rollups, type SessionRow } from '../sql/tables.ts';
import { HOURS_PER_DAY, rollupName } from './rollup-ranges.ts';
import { talliesOfRow } from './tallies.ts';

const RECOUNT_BATCH_SIZE = 1000;
const ADD = `on conflict (project, series, hour, agent, measure, key)
  do update set sessions = rollups.sessions + excluded.sessions, amount = rollups.amount + excluded.amount`;

type Rollup = typeof rollups.$inferSelect;

/** What some changes to sessions do to the rollups: gathered in memory, and written once. */
export class RollupChanges {
  private readonly pending = new Map<string, Rollup>();

  count(row: Omit<SessionRow, 'key'>, sign: 1 | -1): void {
    const { project } = row;
    const tier: Tally = { measure: 'tier', key: row.listed ? row.tier : 'unlisted', sessions: 1, amount: 0 };
    this.add(project, 'census', 0, '', [tier], sign);
    if (!row.listed) return;
    const tallies = talliesOfRow(row);
    const baseline = tallies.filter(({ measure }) => measure === 'outcome' || measure === 'latency');
    const agent = rollupName(row.agent);
    this.add(project, 'started hourly', Math.floor(row.startedAt / HOUR), agent, tallies, sign);
    this.add(project, 'arrived hourly', Math.floor(row.firstEventAt / HOUR), agent, baseline, sign);
  }

  async save(db: Db): Promise<void> {
    for (const hourly of this.changed()) this.addWider(hourly);
    const all = this.changed();
    const [rising, falling] = [all.filter((row) => row.sessions >= 0), all.filter((row) => row.sessions < 0)];
    await db.insert(rollups, rising, ADD);
    const lowered = await db.insert(rollups, falling, `${ADD} returning sessions, project, series, hour`);
    for (const emptied of distinct(lowered.map(([left, ...at]) => (left === 0 ? JSON.stringify(at) : undefined)))) {
      const [project, series, hour] = JSON.parse(emptied);
      await db.run(removeEmpty, { project, series, hour });
    }
  }

  private changed(): Rollup[] {
    return [...this.pending.values()].filter((change) => change.sessions !== 0 || change.amount !== 0);
  }

  private addWider(change: Rollup): void {
    const { project, series, hour, agent } = change;
    const midnight = Math.floor(hour / HOURS_PER_DAY) * HOURS_PER_DAY;
    if (series === 'arrived hourly') this.add(project, 'arrived daily', midnight, agent, [change], 1);
    if (series !== 'started hourly') return;
    this.add(project, 'started daily', midnight, agent, [change], 1);
    this.add(project, 'overall hourly', hour, '', [change], 1);
    this.add(project, 'overall daily', midnight, '', [change], 1);
  }

  private add(project: string, series: Rollup['series'], hour: number, agent: string, tallies: Tally[], sign: number) {
    const place = `${project}\n${series}\n${hour}\n${agent.length}\n${agent}`;
    for (const { measure, key: name, sessions, amount } of tallies) {
      const key = rollupName(name);
      const id = `${place}${measure}\n${key}`;
      const change = this.pending.get(id) ?? { project, series, hour, agent, measure, key, sessions: 0, amount: 0 };
      change.sessions += sign * sessions;
      change.amount += sign * amount;
      this.pending.set(id, change);
    }
  }
}

function removeEmpty() {
  const place = (['project', 'series', 'hour'] as const).map((name) => eq(rollups[name], sql.placeholder(name)));
  return sql`delete from ${rollups} where ${and(...place, eq(rollups.sessions, 0))}`;
}

/** Works the rollups out anew from the sessions. Call in a transaction, while nothing else writes. */
export async function recountRollups(db: Db): Promise<void> {
  await db.dialect.allowLongPauses?.(db);
  await db.run(sql`delete from ${rollups}`);
  for await (const rows of sessionBatches(db, RECOUNT_BATCH_SIZE)) {
    const changes = new RollupChanges();
    for (const row of rows) changes.count(row, 1);
    await changes.save(db);
  }
  await removeSetting(db, 'rollupsOutdated');
}
