import { and, eq, sql } from 'drizzle-orm';
import { TurnreelError } from '../../lib/errors.ts';
import { excerpt } from '../../lib/text.ts';
import type { Driver } from '../sql/backend.ts';
import { type Db, select } from '../sql/db.ts';
import { facets, type SessionRow, sessions } from '../sql/tables.ts';

const PROJECT = sql.placeholder('project');
const IDS = sql.placeholder('ids');

export const sessionsById = ({ among }: Driver) =>
  select()
    .from(sessions)
    .where(and(eq(sessions.project, PROJECT), among(sessions.id, IDS)))
    .orderBy(sessions.id);

export const sessionsByKey = ({ among }: Driver) =>
  select().from(sessions).where(among(sessions.key, IDS)).orderBy(sessions.id);

const holders = ({ among, same }: Driver) =>
  select({ traceId: facets.value, id: sessions.id })
    .from(facets)
    .crossJoin(sessions)
    .where(
      and(
        eq(facets.project, PROJECT),
        same(facets.field, 'trace'),
        among(facets.value, IDS),
        eq(sessions.key, facets.sessionKey),
      ),
    )
    .orderBy(sessions.startedAt, sessions.id);

/** The sessions that hold events of these traces, earliest first. */
export function sessionsHolding(db: Db, project: string, traceIds: string[]) {
  return db.all(holders, { project, ids: traceIds });
}

/** OpenAI Agents puts `trace_` in front of its trace ids. */
export const asTraceId = (id: string) => id.toLowerCase().replace(/^trace_/, '');

/** The listed session with this id, else the first that holds this trace. */
export async function requireSession(db: Db, project: string, id: string): Promise<SessionRow> {
  const own = await db.first(sessionsById, { project, ids: [id] });
  if (own?.listed) return own;
  for (const holder of await sessionsHolding(db, project, [asTraceId(id)])) {
    const row = await db.first(sessionsById, { project, ids: [holder.id] });
    if (row?.listed) return row;
  }
  throw noSuchSession(id);
}

export function noSuchSession(id: string): TurnreelError {
  const cure = 'Check the id and the project.';
  return new TurnreelError('not_found', `There is no session "${excerpt(id, 100)}". ${cure}`);
}
