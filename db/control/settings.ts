import { eq, sql } from 'drizzle-orm';
import { invalid } from '../../lib/errors.ts';
import { type Db, select } from '../sql/db.ts';
import { settings } from '../sql/tables.ts';
import type { StoreLocation } from '../store.ts';

type Counter = 'revision' | 'deletedAtRevision' | 'purgedAtRevision' | `received ${string}`;
export type SettingName =
  | Counter
  | 'salt'
  | 'rollupsOutdated'
  | 'archiveElsewhere'
  | 'copyingFrom'
  | `project ${string}`
  | `reindex ${string}`
  | `document ${string}`;

const byName = () =>
  select({ value: settings.value })
    .from(settings)
    .where(eq(settings.name, sql.placeholder('name')));

export async function getSetting(db: Db, name: SettingName): Promise<string | undefined> {
  return (await db.first(byName, { name }))?.value;
}

export async function setSetting(db: Db, name: SettingName, value: string): Promise<void> {
  await db.insert(settings, [{ name, value }], 'on conflict (name) do update set value = excluded.value');
}

/** Returns the stored value, which is `initial` if there was none, and locks it until the transaction ends. */
export async function holdSetting(db: Db, name: SettingName, initial: string): Promise<string> {
  const keep = 'on conflict (name) do update set value = settings.value returning value';
  return String((await db.insert(settings, [{ name, value: initial }], keep))[0]?.[0]);
}

export async function removeSetting(db: Db, name: SettingName): Promise<void> {
  await db.run(sql`delete from ${settings} where ${eq(settings.name, name)}`);
}

/** `revision` rises with every transaction that changes a session. */
export async function getCounter(db: Db, name: Counter): Promise<number> {
  return Number((await getSetting(db, name)) ?? 0);
}

export async function addToCounter(db: Db, name: Counter, amount: number): Promise<number> {
  const sum = 'cast(cast(settings.value as bigint) + cast(excluded.value as bigint) as text)';
  const add = `on conflict (name) do update set value = ${sum} returning value`;
  return Number((await db.insert(settings, [{ name, value: String(amount) }], add))[0]?.[0]);
}

export const documentName = (project: string, name: string): SettingName => `document ${project} ${name}`;

/** Refuses to go on without the archive that a store has written segments to. `flag` would name it. */
export async function requireArchiveUrl(db: Db, { archiveUrl }: StoreLocation, flag: string): Promise<void> {
  if (archiveUrl === undefined && (await getSetting(db, 'archiveElsewhere')))
    throw invalid(`This store's cold sessions are not in its data folder. Give their ${flag}.`);
}
