import { eq, sql } from 'drizzle-orm';
import { total } from './aggregates.ts';
import { type Db, select } from './db.ts';
import { inbox, segments } from './tables.ts';

export async function archiveBytes(db: Db): Promise<number> {
  return (await db.first(select({ bytes: total(segments.bytes) }).from(segments)))?.bytes ?? 0;
}

/** What is stuck is left out, or it would use up the room of other senders. */
export async function waitingBytes(db: Db): Promise<number> {
  const bytes = total(sql`octet_length(${inbox.packed})`);
  return (await db.first(select({ bytes }).from(inbox).where(eq(inbox.stuck, false))))?.bytes ?? 0;
}
