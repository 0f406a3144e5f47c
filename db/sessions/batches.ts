import { and, gt, type SQL } from 'drizzle-orm';
import { type Db, select } from '../sql/db.ts';
import { type SessionRow, sessions } from '../sql/tables.ts';

/** Goes through the sessions of every project in the order of their keys. */
export async function* sessionBatches(db: Db, size: number, only?: SQL): AsyncGenerator<SessionRow[]> {
  for (let after = 0; ; ) {
    const later = select()
      .from(sessions)
      .where(and(gt(sessions.key, after), only));
    const rows = await db.all(later.orderBy(sessions.key).limit(size));
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = last.key;
  }
}
