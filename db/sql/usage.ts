import { sql } from 'drizzle-orm';
import { total } from './aggregates.ts';
import { type Db, select } from './db.ts';
import { inbox, segments } from './tables.ts';

export const PACKED_BYTES = total(sql`octet_length(${inbox.packed})`);

export async function archiveBytes(db: Db): Promise<number> {
  return (await db.first(select({ bytes: total(segments.bytes) }).from(segments)))?.bytes ?? 0;
}

export async function waitingBytes(db: Db): Promise<number> {
  return (await db.first(select({ bytes: PACKED_BYTES }).from(inbox)))?.bytes ?? 0;
}
