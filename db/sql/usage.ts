import { eq, sql } from 'drizzle-orm';
import { total } from './aggregates.ts';
import { type Db, select } from './db.ts';
import { inbox, segments } from './tables.ts';

export async function archiveBytes(db: Db): Promise<number> {
  return (await db.first(select({ bytes: total(segments.bytes) }).from(segments)))?.bytes ?? 0;
}

/** Chunks that cannot be built are not counted, or they would use up the backlog that other senders need. */
export async function waitingBytes(db: Db): Promise<number> {
  const bytes = total(sql`octet_length(${inbox.packed})`);
  return (await db.first(select({ bytes }).from(inbox).where(eq(inbox.stuck, false))))?.bytes ?? 0;
}
