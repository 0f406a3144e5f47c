import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY } from '../../lib/units.ts';
import { segmentsIn, tempFolder } from '../../test/folders.ts';
import { plain } from '../../test/records.ts';
import { openStore, POSTGRES } from '../../test/store.ts';

const OUTAGE = /is missing or empty/;

function onShare(policy = {}) {
  const dataDir = tempFolder();
  const share = join(tempFolder(), 'share');
  return {
    dataDir,
    share,
    open: () => openStore({ sampleRate: 1, ...policy }, dataDir, { archiveUrl: pathToFileURL(share).href }),
    unmount: () => renameSync(share, `${share}.away`),
    mount: () => renameSync(`${share}.away`, share),
  };
}

test('a share that is away at a restart is not made anew, even before its first segment', async () => {
  const { share, open, unmount } = onShare();
  const first = open();
  await first.records(plain('s'));
  await first.close();
  unmount();
  expect(await open().maintainAfter(100 * DAY)).toMatchObject({ archived: 0, problems: [OUTAGE] });
  expect(existsSync(share)).toBe(false);
});

test('an archive from before the marker file is known by its segments, and stays usable without them', async () => {
  const { share, open, unmount, mount } = onShare();
  const old = open();
  await old.records(plain('s'));
  await old.maintainAfter(100 * DAY);
  await (await old.opened).context.db.run(sql`delete from settings where name = 'archiveFolder'`);
  await old.close();
  rmSync(join(share, 'turnreel-archive.txt'));
  unmount();
  mkdirSync(share);

  const store = open();
  await expect(store.session('s')).rejects.toThrow(OUTAGE);
  mount();
  await store.writer.deleteSession('default', 's');
  await store.maintainAfter(0);
  await store.records(plain('next'));
  expect(await store.maintainAfter(100 * DAY)).toMatchObject({ archived: 1, problems: [] });
  expect(segmentsIn(share)).toHaveLength(1);
});

test.skipIf(POSTGRES)('a forgotten --archive-url is no damage', async () => {
  const { dataDir, open } = onShare();
  const first = open();
  await first.records(plain('s'));
  await first.maintainAfter(100 * DAY);
  await first.close();
  const rebuilding = openStore({}, dataDir).writer.reindex('default', { query: parseQuery('') });
  await expect(rebuilding).rejects.toThrow(/Start Turnreel with its --archive-url/);
});

test('a turn for a cold session saves it from retention while the archive is down', async () => {
  const { open, unmount, mount } = onShare({ retention: 200 * DAY });
  const store = open();
  await store.records(plain('s'), plain('other'));
  await store.maintainAfter(150 * DAY);
  unmount();
  await store.records(plain('s', { turn: 2 }));
  expect(await store.maintainAfter(60 * DAY)).toMatchObject({ deleted: 1 });
  mount();
  await store.maintainAfter(0);
  expect(await store.list()).toMatchObject([{ id: 's', turnCount: 2 }]);
});

test.each([
  ['marmalade', ['cold']],
  ['-marmalade', ['s']],
])('deleting %s judges a session that goes cold meanwhile by its text', async (q, left) => {
  const store = openStore({ sampleRate: 1, hotFailed: 200 * DAY });
  await store.records(plain('s', { response: 'marmalade', outcome: 'failure' }));
  await store.records(plain('cold'));
  await store.maintainAfter(100 * DAY);
  const { archive } = (await store.opened).context;
  const { read } = archive;
  archive.read = async (...range) => {
    archive.read = read;
    expect(await store.maintainAfter(101 * DAY)).toMatchObject({ archived: 1 });
    return read(...range);
  };
  await store.writer.deleteSessions('default', parseQuery(q));
  expect(await store.ids()).toEqual(left);
});
