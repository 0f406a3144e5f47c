import { count } from 'drizzle-orm';
import { SECOND } from '../lib/units.ts';
import type { Context } from './context.ts';
import { recountRollups } from './lifecycle/recount.ts';
import { getSetting } from './settings.ts';
import { select } from './sql/db.ts';
import { sessions } from './sql/tables.ts';

/* The parts of an upgrade that come before the server answers. Summaries are rebuilt after it, in the background. */

/** Writes to the log. */
export type Inform = (message: string) => void;

const PROGRESS_EVERY_MS = 5 * SECOND;

/** Tells of some work when it begins, and then every few seconds. */
export function progressOf(doing: string, inform: Inform | undefined): (done: number) => void {
  let toldAt = Number.NEGATIVE_INFINITY;
  return (done) => {
    if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = performance.now();
    inform?.(`Upgrading the store: ${doing}, ${Math.floor(done * 100)}%`);
  };
}

/** Call in a transaction. If that is cut short, the next start counts again. */
export async function recountIfOutdated({ db }: Context, inform: Inform | undefined): Promise<void> {
  if (!(await getSetting(db, 'rollupsOutdated'))) return;
  // Of several servers that start together, the others wait here and then find nothing to do.
  await db.driver.claim(db, ['recount']);
  if (!(await getSetting(db, 'rollupsOutdated'))) return;
  const all = (await db.first(select({ sessions: count() }).from(sessions)))?.sessions ?? 0;
  const tell = progressOf('counting its totals', inform);
  await recountRollups(db, (counted) => tell(counted / all));
}
