import { and, eq, lte, ne, sql } from 'drizzle-orm';
import { groupBy } from '../../lib/collections.ts';
import { unpack } from '../../lib/pack/pack.ts';
import { digest } from '../../lib/session/digest.ts';
import { skeletonOf } from '../../lib/session/skeleton.ts';
import type { Context } from '../context.ts';
import { Change } from '../sessions/change.ts';
import { packsOf } from '../sessions/lookup.ts';
import { select } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';
import { keepBitsOf, verdictOf } from './keep-rules.ts';

const VERDICT_BATCH_SIZE = 100;
const STALLED_BATCH_SIZE = 1000;

/** What to do about sessions that another server has locked. */
type Taken = 'wait' | 'skip';

const QUIET = lte(sessions.lastEventAt, sql.placeholder('since'));
const stalled = () =>
  select()
    .from(sessions)
    // The literal lets the partial index be used.
    .where(and(sql`${sessions.outcome} = 'running'`, QUIET))
    .orderBy(sessions.lastEventAt)
    .limit(STALLED_BATCH_SIZE);
const oldestDue = (limit: number) => () =>
  select()
    .from(sessions)
    // One that fell idle unnoticed must be marked incomplete first.
    .where(and(eq(sessions.tier, 'held'), QUIET, ne(sessions.outcome, 'running')))
    .orderBy(sessions.lastEventAt)
    .limit(limit);
const [firstDue, dueBatch] = [oldestDue(1), oldestDue(VERDICT_BATCH_SIZE)];

/** Marks a batch of the running sessions that have been quiet `since`. True if there may be more. */
export async function markIncomplete(context: Context, since: number, taken: Taken): Promise<boolean> {
  const rows = await context.db.lock(taken, stalled, { since });
  const change = new Change(context);
  for (const row of rows) change.update(row, { outcome: 'incomplete' });
  await change.save();
  return rows.length === STALLED_BATCH_SIZE;
}

export async function anyVerdictDue({ db }: Context, since: number): Promise<boolean> {
  return (await db.first(firstDue, { since })) !== undefined;
}

/** Keeps or drops a batch of the held sessions that have been quiet `since`, oldest first. */
export async function giveVerdicts(context: Context, since: number, taken: Taken) {
  const { db, projects } = context;
  const due = await db.lock(taken, dueBatch, { since });
  const listed = due.filter((row) => row.listed);
  const keepBits = await keepBitsOf(context, listed, { forVerdict: true });
  const [kept, dropped] = [listed.filter((row) => keepBits(row) !== 0), listed.filter((row) => keepBits(row) === 0)];
  const change = new Change(context);
  for (const row of due) if (!row.listed) change.delete(row);
  for (const row of kept) change.update(row, { tier: 'hot', verdict: verdictOf(row, keepBits(row)) });

  const packOf = await packsOf(context, dropped);
  const failures: { id: string; error: unknown }[] = [];
  let rebuilt = 0;
  for (const [project, rows] of groupBy(dropped, (row) => row.project)) {
    const { assemblyOf } = await projects.load(db, project);
    for (const row of rows) {
      try {
        const [events, options] = [unpack(await packOf(row)), assemblyOf(row)];
        const current = digest(events, options, '');
        // Its summary may be older than the rules or settings. What it says now decides, in the next batch.
        if (current.evidence !== row.evidence) {
          change.write(row, row, digest(events, options));
          rebuilt++;
          continue;
        }
        const skeleton = digest(skeletonOf(current.session, events), options);
        change.write(row, { ...row, tier: 'dropped', verdict: 0 }, skeleton);
      } catch (error) {
        // Keeping it loses nothing, and lets the sessions behind it have their verdicts.
        change.update(row, { tier: 'hot', verdict: 0 });
        failures.push({ id: row.id, error });
      }
    }
  }
  await change.save();
  return {
    handled: due.length,
    kept: kept.length + failures.length,
    dropped: dropped.length - failures.length - rebuilt,
    failures,
  };
}
