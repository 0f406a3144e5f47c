import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { and, eq, sql } from 'drizzle-orm';
import { messageOf, TurnreelError } from '../../lib/errors.ts';
import { excerpt } from '../../lib/text.ts';
import { decodeMember } from '../archive/segment.ts';
import type { Context } from '../context.ts';
import type { Dialect } from '../sql/backend.ts';
import { type Db, select } from '../sql/db.ts';
import { contents, facets, type SessionRow, segments, sessions } from '../sql/tables.ts';

/* Finds sessions, and their packs in whichever tier. */

const [PROJECT, IDS] = [sql.placeholder('project'), sql.placeholder('ids')];

export const sessionsById = ({ among }: Dialect) =>
  select()
    .from(sessions)
    .where(and(eq(sessions.project, PROJECT), among(sessions.id, IDS)))
    .orderBy(sessions.id);

export const sessionsByKey = ({ among }: Dialect) =>
  select().from(sessions).where(among(sessions.key, IDS)).orderBy(sessions.id);

const holders = ({ among, same }: Dialect) =>
  select({ traceId: facets.value, id: sessions.id })
    .from(facets)
    .crossJoin(sessions)
    .where(
      and(
        eq(facets.project, PROJECT),
        same(facets.field, 'trace'),
        among(facets.value, IDS),
        eq(sessions.key, facets.sessionKey),
      ),
    )
    .orderBy(sessions.startedAt, sessions.id);

const places = ({ among }: Dialect) =>
  select({
    key: sessions.key,
    pack: contents.pack,
    segment: segments.name,
    offset: sessions.segmentOffset,
    length: sessions.segmentLength,
  })
    .from(sessions)
    .leftJoin(contents, eq(contents.sessionKey, sessions.key))
    .leftJoin(segments, eq(segments.key, sessions.segmentKey))
    .where(among(sessions.key, IDS));
type Place = ReturnType<typeof places>['_']['result'][number];
type Named = Pick<SessionRow, 'key' | 'id'>;

/** At its second-lowest quality, Brotli is both faster and smaller here than deflate. What stays for good gets more effort. */
export function compressPack(packed: string, lasting: boolean): Buffer {
  const { BROTLI_PARAM_QUALITY: quality, BROTLI_PARAM_LGWIN: windowBits } = constants;
  return brotliCompressSync(packed, { params: lasting ? { [quality]: 5, [windowBits]: 16 } : { [quality]: 1 } });
}

/** The sessions that hold events of these traces, earliest first. */
export function sessionsHolding(db: Db, project: string, traceIds: string[]) {
  return db.all(holders, { project, ids: traceIds });
}

/** The listed session with this id, else the first that holds this trace. */
export async function requireSession(db: Db, project: string, id: string): Promise<SessionRow> {
  const own = await db.first(sessionsById, { project, ids: [id] });
  if (own?.listed) return own;
  for (const holder of await sessionsHolding(db, project, [id.toLowerCase().replace(/^trace_/, '')])) {
    const row = await db.first(sessionsById, { project, ids: [holder.id] });
    if (row?.listed) return row;
  }
  throw noSuchSession(id);
}

export async function packOf(context: Context, row: Named): Promise<string> {
  return (await packsOf(context, [row]))(row);
}

/** Fetches the packs of many sessions at once. Each is decompressed, or read from the archive, when asked for. */
export async function packsOf(context: Context, rows: Named[]): Promise<(row: Named) => Promise<string>> {
  const found = rows.length > 0 ? await context.db.all(places, { ids: rows.map(({ key }) => key) }) : [];
  const byKey = new Map(found.map((place) => [place.key, place]));
  return (row) => readPack(context, row, byKey.get(row.key));
}

function decompressPack({ id }: Named, pack: Buffer): string {
  try {
    return brotliDecompressSync(pack).toString();
  } catch {
    const cure = 'Run "turnreel doctor", then go back to a backup or delete the session.';
    throw new Damaged(`The stored events of "${excerpt(id, 100)}" are damaged. ${cure}`);
  }
}

async function readPack(context: Context, row: Named, place: Place | undefined): Promise<string> {
  if (place?.pack) return decompressPack(row, place.pack);
  if (!place?.segment || place.offset === null || place.length === null) throw noSuchSession(row.id);
  if (!context.archive)
    throw new TurnreelError('unavailable', 'This session is in the archive. Start Turnreel with its --archive-url.');
  try {
    const { header, packed } = await decodeMember(
      await context.archive.read(place.segment, place.offset, place.length),
    );
    if (header.session !== row.id) throw new Error('it holds another session at that place');
    return packed;
  } catch (error) {
    // Maintenance may have rewritten the segment since the row was read.
    const latest = await context.db.first(places, { ids: [row.key] });
    if (latest?.segment !== place.segment) return readPack(context, row, latest);
    if (error instanceof TurnreelError) throw error;
    throw new Damaged(
      `Cannot read the archive file ${place.segment}: ${messageOf(error)}. Check --archive-url, put the file back from a backup, or delete the session.`,
    );
  }
}

/** A session's stored events cannot be read, and trying again will not help. */
export class Damaged extends TurnreelError {
  constructor(message: string) {
    super('unavailable', message);
  }
}

export function noSuchSession(id: string): TurnreelError {
  const cure = 'Check the id; a session shows about a second after its first event.';
  return new TurnreelError('not_found', `There is no session "${excerpt(id, 100)}". ${cure}`);
}
