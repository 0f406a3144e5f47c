import { and, eq, sql } from 'drizzle-orm';
import { recordOf, sumOf } from '../../lib/collections.ts';
import { TIERS } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { select } from '../sql/db.ts';
import { rollups } from '../sql/tables.ts';

const counts = () =>
  select({ key: rollups.key, sessions: rollups.sessions })
    .from(rollups)
    .where(
      and(eq(rollups.project, sql.placeholder('project')), eq(rollups.series, 'census'), eq(rollups.measure, 'tier')),
    );

export function countsBy<K extends string>(keys: readonly K[], rows: { key: string; sessions: number }[]) {
  return recordOf(keys, (key) => sumOf(rows, (row) => (row.key === key ? row.sessions : 0)));
}

/** How many sessions each tier has, without counting them. */
export async function countByTier({ db }: Context, project: string) {
  const { unlisted, ...tiers } = countsBy([...TIERS, 'unlisted'], await db.all(counts, { project }));
  return { sessions: sumOf(TIERS, (tier) => tiers[tier]), unlisted, tiers };
}
