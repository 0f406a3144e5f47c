import { and, eq } from 'drizzle-orm';
import { countOf } from '../../lib/figures.ts';
import { excerpt } from '../../lib/text.ts';
import type { Context } from '../context.ts';
import { select } from '../sql/db.ts';
import { type SessionRow, sessions } from '../sql/tables.ts';
import { contentOf, Damaged } from './contents.ts';
import { requireSession } from './session-lookup.ts';

const SESSIONS_SHOWN = 5;

function damageIn(context: Context, row: Pick<SessionRow, 'key' | 'id'>): Promise<string | undefined> {
  return contentOf(context, row).then(
    () => undefined,
    (error) => (error instanceof Damaged ? error.message : Promise.reject(error)),
  );
}

/** Why a session's events cannot be read, if they are damaged. An outage is thrown. */
export async function damageOf(context: Context, project: string, id: string): Promise<string | undefined> {
  return damageIn(context, await requireSession(context.db, project, id));
}

/** Sentences on the damage that this thread has met. It reads again, so a file that was put back is not named. */
export async function damageProblems(context: Context, project: string): Promise<string[]> {
  const { db, damaged } = context;
  if (damaged.size === 0) return [];
  const known = and(eq(sessions.project, project), db.driver.among(sessions.key, [...damaged.keys()]));
  const rows = await db.all(
    select({ key: sessions.key, id: sessions.id }).from(sessions).where(known).orderBy(sessions.key),
  );
  const problems: string[] = [];
  for (const [i, row] of rows.entries()) {
    if (problems.length === SESSIONS_SHOWN)
      return [...problems, `${countOf(rows.length - i, 'more session')} could not be read. Run "turnreel doctor".`];
    const cause = await damageIn(context, row).catch(() => damaged.get(row.key));
    if (cause)
      problems.push(
        `The session "${excerpt(row.id, 60)}" is damaged, so exports, rebuilds and deleting by text skip it. ${cause}`,
      );
  }
  return problems;
}
