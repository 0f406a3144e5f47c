import { eq } from 'drizzle-orm';
import { type FoundMember, membersIn } from '../../db/archive/members.ts';
import { type Context, inTransaction } from '../../db/context.ts';
import { sessionsById } from '../../db/events/session-lookup.ts';
import { recountRollups } from '../../db/lifecycle/recount.ts';
import { Change } from '../../db/sessions/change.ts';
import type { Lifecycle } from '../../db/sessions/session-rows.ts';
import { addToCounter, getSetting } from '../../db/settings.ts';
import { insertInto, select, update } from '../../db/sql/db.ts';
import { inbox, segments } from '../../db/sql/tables.ts';
import { sumOf } from '../../lib/collections.ts';
import { SessionEvents } from '../../lib/pack/session-events.ts';
import { drawFor } from '../../lib/sampling/policy.ts';
import { reasonBits } from '../../lib/sampling/verdict.ts';
import { LiveSession } from './live-session.ts';

export interface Adopted {
  name: string;
  sessions: number;
  unreadableBytes: number;
}

function lifecycleOf({ header }: FoundMember, salt: string, archivedAt: number): Lifecycle {
  const { project, session: id, standing } = header;
  // An older segment does not say why a session was kept, and one without a reason would look like a mistake.
  const { firstEventAt = archivedAt, lastEventAt = archivedAt, keptFor = ['import'] } = standing ?? {};
  const circumstances = keptFor.filter((reason) => ['slow', 'sample', 'warmup', 'unfinished'].includes(reason));
  return {
    ...{ project, id, tier: 'cold', firstEventAt, lastEventAt, pinned: false, resentRecords: 0 },
    verdict: reasonBits(circumstances),
    imported: keptFor.includes('import'),
    draw: drawFor(salt, project, id),
  };
}

async function adoptSegment(context: Context, name: string, bytes: Buffer): Promise<Adopted> {
  const { db, now, projects } = context;
  await db.driver.allowLongPauses?.(db);
  const project = decodeURIComponent(name.split('/')[0] ?? '');
  const segment = { key: db.driver.newKey, project, name, bytes: bytes.length, stale: false };
  const key = (await db.first(insertInto(segments).values(segment).returning()))?.key;
  const archivedAt = Date.parse(/\d{4}-\d\d-\d\d/.exec(name.slice(name.lastIndexOf('/') + 1))?.[0] ?? '') || now();
  const salt = (await getSetting(db, 'salt')) ?? '';
  const change = new Change(context);
  const lengths: number[] = [];
  const taken = new Set<string>();
  for await (const member of membersIn(bytes)) {
    const lifecycle = lifecycleOf(member, salt, archivedAt);
    const { project, id } = lifecycle;
    lengths.push(member.length);
    if (taken.has(id) || (await db.first(sessionsById, { project, ids: [id] }))) {
      // Building merges the two copies, and ignores the events that it already has.
      const chunk = { project, kind: 'session' as const, address: id, packed: member.packed };
      await db.run(insertInto(inbox).values({ ...chunk, seq: db.driver.newKey, receivedAt: now(), imported: true }));
      await db.run(
        update(segments)
          .set({ stale: true })
          .where(eq(segments.key, Number(key))),
      );
      continue;
    }
    taken.add(id);
    const { assemblyOf, failedWhen } = await projects.load(db, project);
    const place = { segmentKey: Number(key), segmentOffset: member.offset, segmentLength: member.length };
    const live = new LiveSession(new SessionEvents([{ packed: member.packed, continues: false }]));
    const { digest, delta } = live.build({ options: assemblyOf(lifecycle), search: 'title' });
    change.write(undefined, { ...lifecycle, place }, digest, delta, failedWhen);
  }
  await change.save(db);
  return { name, sessions: lengths.length, unreadableBytes: bytes.length - sumOf(lengths, (length) => length) };
}

/** Takes in the sessions of every segment that the database does not know, and counts the totals anew. */
export async function* repair(context: Context): AsyncGenerator<Adopted> {
  const { db, archive } = context;
  const files = (await archive?.list()) ?? [];
  const known = new Set((await db.all(select().from(segments))).map(({ name }) => name));
  // Newest first, so that the later copy of a session is the one that stays where it is.
  const unknown = files
    .filter(({ name }) => !known.has(name))
    .sort((a, b) => b.name.localeCompare(a.name, 'en', { numeric: true }));
  for (const { name, bytes } of unknown) {
    const content = archive && bytes > 0 ? await archive.read(name, 0, bytes) : Buffer.alloc(0);
    yield await inTransaction(context, (within) => adoptSegment(within, name, content));
  }
  await inTransaction(context, async (within) => {
    // Holding the revision makes other servers' changes wait until the count is done.
    await addToCounter(within.db, 'revision', 1);
    await recountRollups(within.db);
  });
}
