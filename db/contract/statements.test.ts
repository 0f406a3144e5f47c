import { eq, sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { openStore } from '../../test/store.ts';
import { ALL_TABLES } from '../all-tables.ts';
import { conflictOn, deleteFrom, excluded, insertInto, select, update } from '../sql/db.ts';
import { segments } from '../sql/tables.ts';

test("drizzle's writes run on either database, and return typed rows", async () => {
  const { db } = (await openStore().opened).context;
  const segment = { project: 'p', name: "it's", bytes: 1, stale: false };
  const added = insertInto(segments).values({ key: db.driver.newKey, ...segment });
  expect(await db.all(added.returning())).toEqual([{ key: 1, ...segment }]);

  const addBytes = () =>
    insertInto(segments)
      .values({ ...segment, key: 1, bytes: sql.placeholder('bytes') })
      .onConflictDoUpdate({
        target: conflictOn(segments.key),
        set: { bytes: sql`${segments.bytes} + ${excluded(segments.bytes)}` },
      })
      .returning({ total: segments.bytes });
  expect(await db.first(addBytes, { bytes: 2 })).toEqual({ total: 3 });
  expect(await db.first(addBytes, { bytes: 4 })).toEqual({ total: 7 });

  await db.run(update(segments).set({ stale: true }).where(eq(segments.key, 1)));
  expect(await db.all(deleteFrom(segments).returning({ stale: segments.stale }))).toEqual([{ stale: true }]);
  expect(await db.all(select().from(segments))).toEqual([]);
});

test('the migrations make every table and column of the schema', async () => {
  const { db } = (await openStore().opened).context;
  for (const table of ALL_TABLES) expect(await db.all(select().from(table).limit(0))).toEqual([]);
});
