import { and, eq, isNull } from 'drizzle-orm';
import { type Context, inTransaction } from '../context.ts';
import { insertInto, select, update } from '../sql/db.ts';
import { keys } from './tables.ts';

export type StoredKey = typeof keys.$inferSelect;

export interface KeyStore {
  /** Of every project, revoked ones too, oldest first. */
  listKeys(): Promise<StoredKey[]>;
  /** With `onlyFirst`, nothing is added if any key was ever made. Returns whether it was added. */
  addKey(key: Omit<StoredKey, 'createdAt' | 'revokedAt'>, options?: { onlyFirst?: boolean }): Promise<boolean>;
  revokeKey(id: string): Promise<void>;
}

const allKeys = () => select().from(keys).orderBy(keys.createdAt, keys.id);

export function openKeys(context: Context): KeyStore {
  const { db, now } = context;
  return {
    listKeys: () => db.all(allKeys),

    addKey: (key, { onlyFirst = false } = {}) =>
      inTransaction(context, async ({ db }) => {
        await db.driver.claim(db, ['keys']);
        if (onlyFirst && (await db.first(select().from(keys).limit(1)))) return false;
        await db.run(insertInto(keys).values({ ...key, createdAt: now() }));
        return true;
      }),

    async revokeKey(id) {
      const inUse = and(eq(keys.id, id), isNull(keys.revokedAt));
      await db.run(update(keys).set({ revokedAt: now() }).where(inUse));
    },
  };
}
