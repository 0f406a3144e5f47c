import { and, count, eq, gt, isNotNull, isNull, lt, or, sql } from 'drizzle-orm';
import { messageOf } from '../../lib/errors.ts';
import { countOf } from '../../lib/figures.ts';
import { excerpt } from '../../lib/text.ts';
import { MINUTE } from '../../lib/units.ts';
import { type Archive, decodeMember } from '../archive/segment.ts';
import { type Context, inSnapshot } from '../context.ts';
import { contentsOf, eventsIn } from '../events/contents.ts';
import { sessionBatches } from '../sessions/batches.ts';
import { requireArchiveUrl } from '../settings.ts';
import { total } from '../sql/aggregates.ts';
import { select } from '../sql/db.ts';
import { inbox, rollups, type SessionRow, segments, sessions } from '../sql/tables.ts';
import type { Segment } from './archiving.ts';

const PACKS_AT_ONCE = 200;
const NAMES_SHOWN = 5;
const STUCK_AFTER_MS = 10 * MINUTE;

/** One part of the store: what was looked at, and each fault with its cure. */
export interface Check {
  part: string;
  checked: string;
  problems: string[];
}

function named(rows: Pick<SessionRow, 'id'>[]): string {
  const names = rows.slice(0, NAMES_SHOWN).map(({ id }) => JSON.stringify(excerpt(id, 60)));
  return `${countOf(rows.length, 'session')} (${names.join(', ')}${rows.length > NAMES_SHOWN ? ', …' : ''})`;
}

async function checkContents(context: Context): Promise<Check> {
  const unreadable: SessionRow[] = [];
  let read = 0;
  // A cold session's later ratings are in the database.
  const inDatabase = or(isNull(sessions.segmentKey), gt(sessions.parts, 1));
  for await (const batch of sessionBatches(context.db, PACKS_AT_ONCE, inDatabase)) {
    const contentOf = await contentsOf(context, batch);
    for (const row of batch) {
      const readable = await contentOf(row)
        .then(eventsIn)
        .then(Boolean, () => false);
      // A running server may have deleted it meanwhile.
      if (readable) read++;
      else unreadable.push(...(await context.db.all(select().from(sessions).where(eq(sessions.key, row.key)))));
    }
  }
  const problem = `The events of ${named(unreadable)} cannot be read. Go back to a backup, or delete them.`;
  return {
    part: 'Sessions',
    checked: `${countOf(read, 'session')} read`,
    problems: unreadable.length ? [problem] : [],
  };
}

async function checkTotals(context: Context): Promise<Check> {
  const [own, ...rolledUp] = await inSnapshot(context, async ({ db }) => {
    const rolled = (series: (typeof rollups.$inferSelect)['series'], measure: 'outcome' | 'tier') => {
      const counted = and(eq(rollups.series, series), eq(rollups.measure, measure), sql`${rollups.key} != 'unlisted'`);
      return db.first(
        select({ sessions: total(rollups.sessions) })
          .from(rollups)
          .where(counted),
      );
    };
    return [
      await db.first(select({ sessions: count() }).from(sessions).where(eq(sessions.listed, true))),
      await rolled('census', 'tier'),
      await rolled('started hourly', 'outcome'),
      await rolled('overall daily', 'outcome'),
      await rolled('arrived daily', 'outcome'),
    ];
  });
  const wrong = rolledUp.find((rolled) => rolled?.sessions !== own?.sessions);
  const problem = `Charts count ${wrong?.sessions} sessions, and there are ${own?.sessions}. Run "turnreel doctor --repair".`;
  return { part: 'Totals', checked: countOf(own?.sessions ?? 0, 'session'), problems: wrong ? [problem] : [] };
}

async function checkInbox({ db, now }: Context): Promise<Check> {
  const waiting = (await db.first(select({ chunks: count() }).from(inbox)))?.chunks ?? 0;
  const old = select({ id: inbox.address })
    .from(inbox)
    .where(lt(inbox.receivedAt, now() - STUCK_AFTER_MS));
  const stuck = await db.all(old.groupBy(inbox.address));
  const problem = `Events of ${named(stuck)} have waited over ten minutes. Start the server; if it runs, its log says why.`;
  return { part: 'Inbox', checked: `${countOf(waiting, 'chunk')} waiting`, problems: stuck.length ? [problem] : [] };
}

async function checkSegment({ db }: Context, archive: Archive, segment: Segment, size: number | undefined) {
  const members = () => db.all(select().from(sessions).where(eq(sessions.segmentKey, segment.key)));
  const rows = await members();
  const bytes = size && rows.length > 0 ? await archive.read(segment.name, 0, size).catch(() => undefined) : undefined;
  const lost = new Set<number>();
  for (const { key, id, segmentOffset: offset, segmentLength: length } of rows) {
    const member = bytes?.subarray(offset ?? 0, (offset ?? 0) + (length ?? 0));
    const decoded = member && (await decodeMember(member).catch(() => undefined));
    if (decoded?.header.session !== id) lost.add(key);
  }
  // A running server may have moved them to another segment meanwhile.
  const stillLost = lost.size > 0 ? (await members()).filter(({ key }) => lost.has(key)) : [];
  if (stillLost.length === 0) return [];
  const state = size === undefined ? 'missing' : bytes ? 'damaged' : 'unreadable';
  return [
    `${segment.name} is ${state}, and with it ${named(stillLost)}. Check --archive-url; else put it back from a backup, or delete them.`,
  ];
}

async function checkArchive(context: Context): Promise<Check> {
  const { db, archive } = context;
  const allSegments = () => db.all(select().from(segments).orderBy(segments.key));
  const before = await allSegments();
  await requireArchiveUrl(db, context.options, '--archive-url');
  if (!archive) return { part: 'Archive', checked: 'none given', problems: [] };
  const unfinished = new Set(before.filter(({ stale }) => stale).map(({ name }) => name));
  const sizes = new Map((await archive.list()).map(({ name, bytes }) => [name, bytes]));
  const problems: string[] = [];
  for (const segment of before) {
    const size =
      sizes.get(segment.name) ?? (unfinished.has(segment.name) ? await sizeNow(archive, segment) : undefined);
    problems.push(...(await checkSegment(context, archive, segment, size)));
  }
  const known = new Set([...before, ...(await allSegments())].map(({ name }) => name));
  for (const name of sizes.keys()) {
    if (!known.has(name))
      problems.push(`The database does not know ${name}. "turnreel doctor --repair" takes its sessions in.`);
  }
  const cold = await db.first(select({ sessions: count() }).from(sessions).where(isNotNull(sessions.segmentKey)));
  return {
    part: 'Archive',
    checked: `${countOf(cold?.sessions ?? 0, 'session')} in ${countOf(sizes.size, 'file')}`,
    problems,
  };
}

/** A segment that was being written when the files were listed may be there by now. */
function sizeNow(archive: Archive, { name, bytes }: Segment): Promise<number | undefined> {
  return archive.read(name, 0, 1).then(
    () => bytes,
    () => undefined,
  );
}

async function checkDatabase({ backend }: Context): Promise<Check> {
  const faults = await backend.structuralFaults();
  const cure = 'Go back to a backup; without one, move turnreel.db away and run "turnreel doctor --repair".';
  const problems = faults.length > 0 ? [`The database is damaged: ${excerpt(faults.join('; '), 300)}. ${cure}`] : [];
  return { part: 'Database', checked: 'structure', problems };
}

/** Reads everything and changes nothing, so a server may be running. */
export async function* examine(context: Context): AsyncGenerator<Check> {
  const checks = {
    Database: checkDatabase,
    Sessions: checkContents,
    Totals: checkTotals,
    Inbox: checkInbox,
    Archive: checkArchive,
  };
  for (const [part, check] of Object.entries(checks)) {
    yield await check(context).catch((error) => ({ part, checked: 'not to the end', problems: [messageOf(error)] }));
  }
}
