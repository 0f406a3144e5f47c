import { hash } from 'node:crypto';
import { and, eq, lte, notInArray, type SQL, sql } from 'drizzle-orm';
import { holdOf } from '../../lib/sampling/policy.ts';
import { FAILURE_REASONS, reasonBits, reasonsFromBits } from '../../lib/sampling/verdict.ts';
import { excerpt } from '../../lib/text.ts';
import { isoTime } from '../../lib/units.ts';
import { type Archive, decodeMember, encodeMember } from '../archive/segment.ts';
import { type Context, inTransaction } from '../context.ts';
import { packOf } from '../events/contents.ts';
import { sessionsByKey } from '../events/session-lookup.ts';
import { Change } from '../sessions/change.ts';
import { keepBitsOf } from '../sessions/kept.ts';
import type { SegmentPlace } from '../sessions/session-rows.ts';
import { requireArchiveUrl, setSetting } from '../settings.ts';
import { Outage } from '../sql/backend.ts';
import { deleteFrom, insertInto, select, update } from '../sql/db.ts';
import { type SessionRow, segments, sessions } from '../sql/tables.ts';
import type { ReportError } from '../store.ts';
import type { Transact } from './write-queue.ts';

/** Small enough that rewriting one, to remove a deleted session, is quick. */
const SEGMENT_BYTES = 8 * 1024 * 1024;
const SEGMENT_SESSIONS = 1000;

export type Segment = typeof segments.$inferSelect;

const updateSegment = (key: number, values: Partial<Segment>) =>
  update(segments).set(values).where(eq(segments.key, key));

interface Member {
  row: SessionRow;
  bytes: Buffer;
}

/** Points a session at its new place, unless it changed while the segment was written. */
type Point = (change: Change, latest: SessionRow, written: SessionRow, place: SegmentPlace) => boolean;

const freeze: Point = (change, latest, written, place) => {
  if (latest.revision === written.revision) change.freeze(latest, place);
  return latest.revision === written.revision;
};

const move: Point = (change, latest, written, place) => {
  if (latest.segmentKey === written.segmentKey) change.update(latest, place);
  return latest.segmentKey === written.segmentKey;
};

export function pastHotAge({ now, policy }: Context): SQL | undefined {
  const failed = sql`((${sessions.evidence} | ${sessions.verdict}) & ${reasonBits(FAILURE_REASONS)}) != 0`;
  // The hot period begins with the verdict, which comes when the hold ends.
  const quietFor = (ms: number) => lte(sessions.lastEventAt, now() - holdOf(policy) - ms);
  return and(
    quietFor(Math.min(policy.hot, policy.hotFailed)),
    sql`case when ${failed} then ${quietFor(policy.hotFailed)} else ${quietFor(policy.hot)} end`,
  );
}

/** Writes segments. It locks no session while it waits for the archive, so a slow one holds up nothing else. */
export class Archiver {
  private readonly unreadable = new Set<number>();

  constructor(
    private readonly context: Context,
    private readonly archive: Archive,
    private readonly transact: Transact,
    private readonly server: { id: string; report: ReportError },
  ) {}

  /** The oldest hot sessions that meet `due`. */
  candidates(due: SQL | undefined, limit = SEGMENT_SESSIONS): Promise<SessionRow[]> {
    const readable = notInArray(sessions.key, [...this.unreadable]);
    const hot = and(eq(sessions.tier, 'hot'), eq(sessions.pinned, false), readable, due);
    return this.context.db.all(select().from(sessions).where(hot).orderBy(sessions.lastEventAt).limit(limit));
  }

  /** Moves one segment's worth of candidates to the archive. Returns how many, or null if there is none. */
  async archiveSome(due: SQL | undefined): Promise<number | null> {
    const candidates = await this.candidates(due);
    const rows = candidates.filter(({ project }) => project === candidates[0]?.project);
    if (rows.length === 0) return null;
    const keepBits = await keepBitsOf(this.context, rows);
    const members: Member[] = [];
    let size = 0;
    for (const row of rows) {
      if (size >= SEGMENT_BYTES) break;
      const packed = await this.readable(row);
      if (packed === undefined) continue;
      const { project, id: session, firstEventAt, lastEventAt } = row;
      const standing = { firstEventAt, lastEventAt, keptFor: reasonsFromBits(keepBits(row)) };
      const bytes = await encodeMember({ project, session, standing }, packed);
      members.push({ row, bytes });
      size += bytes.length;
    }
    return this.writeSegment(members, freeze);
  }

  async staleSegments(): Promise<Segment[]> {
    const { db, options } = this.context;
    const stale = await db.all(select().from(segments).where(eq(segments.stale, true)).orderBy(segments.key));
    // Without the address of their files, removing them would only forget that they are there.
    if (stale.length > 0) await requireArchiveUrl(db, options, '--archive-url');
    return stale;
  }

  /** Replaces a stale segment with one that holds only the sessions still pointing at it. */
  async rewrite({ key, name }: Segment): Promise<void> {
    const pointing = select().from(sessions).where(eq(sessions.segmentKey, key)).orderBy(sessions.segmentOffset);
    const rows = await this.context.db.all(pointing);
    const endOf = (row: SessionRow | undefined) => (row?.segmentOffset ?? 0) + (row?.segmentLength ?? 0);
    if (rows.length > 0) {
      const whole = await this.archive.read(name, 0, endOf(rows.at(-1)));
      const members = rows.map((row) => ({ row, bytes: whole.subarray(row.segmentOffset ?? 0, endOf(row)) }));
      // Damage that moved to a new file could no longer be mended by putting this one back from a backup.
      for (const { row, bytes } of members) {
        await decodeMember(bytes).catch(() =>
          Promise.reject(new Error(`the session "${excerpt(row.id, 60)}" in it cannot be read`)),
        );
      }
      await this.writeSegment(members, move);
    }
    const doomed = await this.transact(async ({ db }) => {
      await db.lock('wait', select().from(segments).where(eq(segments.key, key)));
      if (await db.first(pointing)) return false;
      await db.run(updateSegment(key, { bytes: 0 }));
      return true;
    });
    if (!doomed) return;
    await this.archive.remove(name);
    await this.context.db.run(deleteFrom(segments).where(eq(segments.key, key)));
  }

  private readable(row: SessionRow): Promise<string | undefined> {
    return packOf(this.context, row).catch((error) => {
      if (error instanceof Outage) throw error;
      this.unreadable.add(row.key);
      if (error?.code !== 'not_found') this.server.report(`archiving the session ${row.id}`, error);
      return undefined;
    });
  }

  /**
   * Writes, syncs and reads back a segment, and only then points sessions at it. Its row is stale until
   * that moment, so after a crash the next maintenance removes the unfinished file.
   */
  private async writeSegment(members: Member[], point: Point): Promise<number> {
    if (!members[0]) return 0;
    const bytes = Buffer.concat(members.map((member) => member.bytes));
    const { key, name } = await this.reserve(members[0].row.project, bytes);
    await this.archive.write(name, bytes);
    if (!bytes.equals(await this.archive.read(name, 0, bytes.length)))
      throw new Error(`${name} did not read back as written`);

    const pointed = await this.transact(async (context) => {
      const { db } = context;
      const rows = await db.lock('wait', sessionsByKey, { ids: members.map(({ row }) => row.key) });
      const [segment] = await db.lock('wait', select().from(segments).where(eq(segments.key, key)));
      // Another server took this for a dead one's unfinished file.
      if (!segment?.bytes || segment.name !== name) return null;
      const latest = new Map(rows.map((row) => [row.key, row]));
      const change = new Change(context);
      let segmentOffset = 0;
      let count = 0;
      for (const { row, bytes: member } of members) {
        const now = latest.get(row.key);
        if (
          now?.id === row.id &&
          now.project === row.project &&
          point(change, now, row, { segmentKey: key, segmentOffset, segmentLength: member.length })
        )
          count++;
        segmentOffset += member.length;
      }
      await db.run(updateSegment(key, { stale: count < members.length }));
      if (context.options.archiveUrl !== undefined) await setSetting(db, 'archiveElsewhere', 'true');
      await change.save(db);
      return count;
    });
    if (pointed === null) await this.archive.remove(name);
    return pointed ?? 0;
  }

  private reserve(project: string, bytes: Buffer): Promise<{ key: number; name: string }> {
    return inTransaction(this.context, async ({ db, now }) => {
      const row = { key: db.driver.newKey, project, name: '', bytes: bytes.length, stale: true };
      const [[key] = []] = await db.run(insertInto(segments).values(row).returning({ key: segments.key }));
      // A restored, copied or new database gives out the same keys again. This tag keeps it from overwriting an
      // existing segment.
      const tag = hash('sha256', `${this.server.id} ${hash('sha256', bytes)}`).slice(0, 16);
      const name = `${encodeURIComponent(project)}/${isoTime(now()).slice(0, 10)}-${key}-${tag}.ndjson.gz`;
      await db.run(updateSegment(Number(key), { name }));
      return { key: Number(key), name };
    });
  }
}
