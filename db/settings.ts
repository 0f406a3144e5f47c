import { eq, sql } from 'drizzle-orm';
import { invalid } from '../lib/errors.ts';
import { conflictOn, type Db, deleteFrom, excluded, insertInto, select } from './sql/db.ts';
import { settings } from './sql/tables.ts';
import type { StoreLocation } from './store.ts';

type Counter = 'revision' | 'deletedAtRevision' | 'purgedAtRevision';
export type SettingName = Counter | 'salt' | 'rollupsOutdated' | 'archiveElsewhere' | 'archiveFolder' | 'copyingFrom';

const byName = () =>
  select({ value: settings.value })
    .from(settings)
    .where(eq(settings.name, sql.placeholder('name')));

export async function getSetting(db: Db, name: SettingName): Promise<string | undefined> {
  return (await db.first(byName, { name }))?.value;
}

export async function setSetting(db: Db, name: SettingName, value: string): Promise<void> {
  await db.run(
    insertInto(settings)
      .values({ name, value })
      .onConflictDoUpdate({ target: conflictOn(settings.name), set: { value } }),
  );
}

/** Sets a value unless it is set. If several servers do this at once, the first one's value stays. */
export async function setSettingOnce(db: Db, name: SettingName, value: string): Promise<void> {
  await db.run(insertInto(settings).values({ name, value }).onConflictDoNothing());
}

export async function removeSetting(db: Db, name: SettingName): Promise<void> {
  await db.run(deleteFrom(settings).where(eq(settings.name, name)));
}

/** `revision` rises with every transaction that changes a session. */
export async function getCounter(db: Db, name: Counter): Promise<number> {
  return Number((await getSetting(db, name)) ?? 0);
}

const addition = () =>
  insertInto(settings)
    .values({ name: sql.placeholder('name'), value: sql.placeholder('amount') })
    .onConflictDoUpdate({
      target: conflictOn(settings.name),
      set: {
        value: sql`cast(cast(${settings.value} as bigint) + cast(${excluded(settings.value)} as bigint) as text)`,
      },
    })
    .returning({ sum: settings.value });

export async function addToCounter(db: Db, name: Counter, amount: number): Promise<number> {
  return Number((await db.first(addition, { name, amount: String(amount) }))?.sum);
}

/** Refuses to go on without the archive that a store has written segments to. `flag` would name it. */
export async function requireArchiveUrl(db: Db, { archiveUrl }: StoreLocation, flag: string): Promise<void> {
  if (archiveUrl === undefined && (await getSetting(db, 'archiveElsewhere')))
    throw invalid(`This store's cold sessions are not in its data folder. Give their ${flag}.`);
}
