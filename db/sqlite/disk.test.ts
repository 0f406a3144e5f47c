import { readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../lib/units.ts';
import { longConversation, noise, traceId } from '../../test/events.ts';
import { bytesIn } from '../../test/folders.ts';
import { crowd, plain } from '../../test/records.ts';
import { openStore } from '../../test/store.ts';
import { databasePath } from './files.ts';

describe('disk', () => {
  const bulky = () => crowd(150, (i) => ({ response: noise(i, 20_000) }));

  test('dropped content is given back to the file system', async () => {
    const store = openStore({ sampleRate: 0 });
    await store.records(...bulky());
    await store.maintainAfter(0);
    const held = bytesIn(store.dataDir);
    await store.maintainAfter(DAY);
    expect(bytesIn(store.dataDir)).toBeLessThan(held / 8);
  });

  test('a 300-turn session, sent turn by turn, takes space in proportion to its distinct text', async () => {
    const store = openStore();
    await store.maintainAfter(0);
    const empty = bytesIn(store.dataDir);
    const { spans, distinctLength } = longConversation(300);
    for (let at = 0; at < spans.length; at += 40) await store.spans(...spans.slice(at, at + 40));
    await store.maintainAfter(0);
    expect((await store.summary(traceId(1))).turnCount).toBe(300);
    // The search index of this random text is the larger part.
    expect(bytesIn(store.dataDir) - empty).toBeLessThan(distinctLength * 4);
    await store.maintainAfter(7 * DAY);
    expect(bytesIn(`${store.dataDir}/archive`)).toBeLessThan(distinctLength);
  });

  test('--max-disk ends holds early, then archives, then refuses, and deletes nothing kept', async () => {
    const roomy = openStore({ sampleRate: 0, maxDisk: 1e6 });
    await roomy.records(...bulky());
    await roomy.maintainAfter(5 * MINUTE);
    expect((await roomy.status()).tiers.dropped).toBe(150);
    await roomy.records(plain('welcome'));

    const full = openStore({ sampleRate: 1, maxDisk: 1e6 });
    await full.records(...bulky());
    await full.maintainAfter(5 * MINUTE);
    expect((await full.status()).tiers.cold).toBe(150);
    await expect(full.records(plain('late'))).rejects.toMatchObject({ code: 'unavailable', message: /--max-disk/ });
  });

  test('a database from a newer version is refused untouched', async () => {
    const store = openStore();
    await store.close();
    const path = databasePath(store.dataDir);
    const database = new Database(path);
    database.pragma('user_version = 999');
    database.close();
    const bytes = readFileSync(path);
    await expect(openStore({}, store.dataDir).opened).rejects.toThrow(/newer Turnreel/);
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });
});
