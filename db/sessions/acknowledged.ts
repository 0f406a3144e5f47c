import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, lte, max, or, sql } from 'drizzle-orm';
import { TurnreelError } from '../../lib/errors.ts';
import type { Context } from '../context.ts';
import { asTraceId, requireSession } from '../events/session-lookup.ts';
import { select } from '../sql/db.ts';
import { inbox, type SessionRow } from '../sql/tables.ts';

const LOOKS = 80;
const LOOK_EVERY_MS = 25;

const newestFor = () =>
  select({ seq: max(inbox.seq) })
    .from(inbox)
    .where(
      and(
        eq(inbox.project, sql.placeholder('project')),
        eq(inbox.stuck, false),
        lte(inbox.seq, sql.placeholder('upTo')),
        or(
          eq(inbox.address, sql.placeholder('id')),
          eq(inbox.address, sql.placeholder('traceId')),
          eq(inbox.sessionId, sql.placeholder('id')),
        ),
      ),
    );

/** As `requireSession`, but a session whose first events are acknowledged and not yet built is awaited briefly. */
export async function awaitSession({ db }: Context, project: string, id: string): Promise<SessionRow> {
  const find = () => requireSession(db, project, id);
  const waiting = async (upTo: number) =>
    (await db.first(newestFor, { project, id, traceId: asTraceId(id), upTo }))?.seq;
  try {
    return await find();
  } catch (error) {
    if (!(error instanceof TurnreelError && error.code === 'not_found')) throw error;
  }
  let seq = await waiting(Number.MAX_SAFE_INTEGER);
  for (let look = 0; seq && look < LOOKS; look++) {
    await sleep(LOOK_EVERY_MS);
    seq = await waiting(seq);
  }
  return find();
}
