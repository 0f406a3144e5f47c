import { distinct, groupBy } from '../../lib/collections.ts';
import type { Context } from '../context.ts';
import { keepBits } from '../sampling/keep-rules.ts';
import { select } from '../sql/db.ts';
import { type SessionRow, sessions } from '../sql/tables.ts';
import { keptByQuery } from './filter.ts';

/** `keepBits` of some sessions. */
export async function keepBitsOf(context: Context, rows: SessionRow[], { forVerdict = false } = {}) {
  const { db } = context;
  const found = new Map<number, number>();
  for (const [project, own] of groupBy(rows, (row) => row.project)) {
    const agents = distinct(own.map((row) => (row.tier === 'held' ? row.agent : undefined)));
    const bits = await keepBits(context, project, { agents, forVerdict, wanted: await keptByQuery(context, project) });
    const chosen = db.driver.among(
      sessions.key,
      own.map(({ key }) => key),
    );
    for (const row of await db.all(select({ key: sessions.key, bits }).from(sessions).where(chosen)))
      found.set(row.key, row.bits);
  }
  return (row: SessionRow) => found.get(row.key) ?? 0;
}
