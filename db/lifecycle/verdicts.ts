import { and, eq, lte, ne, not, type SQL, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { hasNothingWaiting } from '../events/inbox.ts';
import { verdictOf } from '../sampling/keep-rules.ts';
import { Change } from '../sessions/change.ts';
import { keepBitsOf } from '../sessions/kept.ts';
import { asIncomplete } from '../sessions/session-rows.ts';
import type { Driver } from '../sql/backend.ts';
import { select } from '../sql/db.ts';
import { IN_PARTS, type SessionRow, sessions } from '../sql/tables.ts';

const VERDICT_BATCH_SIZE = 100;
const STALLED_BATCH_SIZE = 1000;
const PACKING_BATCH_SIZE = 20;

const QUIET = lte(sessions.lastEventAt, sql.placeholder('since'));
// One that fell idle unnoticed must be marked incomplete first.
const ENDED = and(QUIET, ne(sessions.outcome, 'running'));

const oldest = (limit: number, where: (driver: Driver) => SQL | undefined) => (driver: Driver) =>
  select().from(sessions).where(where(driver)).orderBy(sessions.lastEventAt).limit(limit);

// This is a literal and no parameter, because only then does the database use its partial index.
const stalled = oldest(STALLED_BATCH_SIZE, () => and(sql`${sessions.outcome} = 'running'`, QUIET));
// An error or a thumbs-down that is acknowledged and not yet built must still be able to save its session.
const due = oldest(VERDICT_BATCH_SIZE, (driver) => and(eq(sessions.tier, 'held'), ENDED, hasNothingWaiting(driver)));
const inParts = oldest(PACKING_BATCH_SIZE, (driver) =>
  and(IN_PARTS, ENDED, hasNothingWaiting(driver), not(driver.among(sessions.key, sql.placeholder('except')))),
);

/** Marks a batch of the running sessions that have been quiet `since`. True if there may be more. */
export async function markIncomplete(context: Context, since: number, taken: 'wait' | 'skip'): Promise<boolean> {
  const rows = await context.db.lock(taken, stalled, { since });
  const change = new Change(context);
  for (const row of rows) change.update(row, asIncomplete(row));
  await change.save(context.db);
  return rows.length === STALLED_BATCH_SIZE;
}

/** The oldest held sessions that have been quiet `since`. */
export const dueForVerdict = ({ db }: Context, since: number) => db.all(due, { since });

/** The oldest sessions that are in several parts and have been quiet `since`, `except` those with these keys. */
export const dueForPacking = ({ db }: Context, since: number, except: number[]) => db.all(inParts, { since, except });

/** Adds to `change` the verdicts that need no content, and returns the sessions that have no reason to be kept. */
export async function keepOrDelete(context: Context, change: Change, rows: SessionRow[]) {
  const listed = rows.filter((row) => row.listed);
  const keepBits = await keepBitsOf(context, listed, { forVerdict: true });
  const kept = listed.filter((row) => keepBits(row) !== 0);
  for (const row of rows) if (!row.listed) change.delete(row);
  for (const row of kept) change.update(row, { tier: 'hot', verdict: verdictOf(row, keepBits(row)) });
  return { kept: kept.length, unwanted: listed.filter((row) => keepBits(row) === 0) };
}
