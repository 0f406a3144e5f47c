import { type Column, getTableColumns, lte, sql } from 'drizzle-orm';
import { groupBy } from '../../lib/collections.ts';
import type { Digest } from '../../lib/session/digest.ts';
import { searchText } from '../../lib/session/search-text.ts';
import type { Context } from '../context.ts';
import { addToCounter } from '../control/settings.ts';
import { RollupChanges } from '../reports/rollups.ts';
import type { Dialect } from '../sql/backend.ts';
import { columnName } from '../sql/db.ts';
import {
  changes,
  contents,
  facets,
  MAX_CHANGED_IDS,
  REVISIONS_KEPT,
  type SessionRow,
  segments,
  sessions,
  toolCalls,
} from '../sql/tables.ts';
import { compressPack } from './lookup.ts';
import {
  type CallRow,
  callRowsOf,
  type FacetRow,
  facetRowsOf,
  indexedText,
  type Lifecycle,
  type SegmentPlace,
  sessionRowOf,
} from './session-rows.ts';

const REPLACE = `on conflict (key) do update set ${Object.keys(getTableColumns(sessions))
  .filter((name) => !['key', 'project', 'id'].includes(name))
  .map((name) => `${columnName(name)} = excluded.${columnName(name)}`)}`;

const removal =
  (column: Column) =>
  ({ among }: Dialect) =>
    sql`delete from ${column.table} where ${among(column, sql.placeholder('keys'))}`;
const REMOVE = {
  sessions: removal(sessions.key),
  contents: removal(contents.sessionKey),
  facets: removal(facets.sessionKey),
  toolCalls: removal(toolCalls.sessionKey),
};

/** What happens to one session. Of `pack`, `text` and `lists`, one that is absent stays as it is, and null goes. */
interface Entry {
  before: SessionRow | undefined;
  row: Omit<SessionRow, 'key'> | null;
  pack?: Buffer | null;
  text?: string | null;
  lists?: { facets: FacetRow[]; calls: CallRow[] } | null;
}

/** Changes to sessions whose rows the caller has locked, each at most once. `save` writes them all, as one revision. */
export class Change {
  private readonly entries: Entry[] = [];

  constructor(private readonly context: Context) {}

  /** A cold session is written only to bring its summary up to date; its content stays at `place`. */
  write(
    before: SessionRow | undefined,
    lifecycle: Lifecycle,
    digest: Digest,
    place: SegmentPlace | undefined = before,
  ): void {
    const { now, policy } = this.context;
    const cold = lifecycle.tier === 'cold';
    const row = sessionRowOf(lifecycle, cold ? place : undefined, digest, now() - lifecycle.lastEventAt >= policy.idle);
    const searched = row.listed && !cold && row.tier !== 'dropped';
    this.entries.push({
      before,
      row,
      pack: cold ? null : compressPack(digest.packed, row.tier === 'dropped'),
      text: row.listed ? indexedText(row.title, searched ? searchText(digest.session) : '') : null,
      lists: { facets: facetRowsOf(row.project, digest), calls: callRowsOf(digest) },
    });
  }

  update(before: SessionRow, values: Partial<SessionRow>): void {
    this.entries.push({ before, row: { ...before, ...values } });
  }

  /** Lets go of the content that the archive now holds. */
  freeze(before: SessionRow, place: SegmentPlace): void {
    const row = { ...before, ...place, tier: 'cold' as const };
    this.entries.push({ before, row, pack: null, text: indexedText(before.title) });
  }

  delete(before: SessionRow): void {
    this.entries.push({ before, row: null, pack: null, text: null, lists: null });
  }

  /** Make it the transaction's last slow step: from its end until the commit, other servers' changes wait. */
  async save(): Promise<void> {
    if (this.entries.length === 0) return;
    await this.removeOutdated();
    await this.insertDependents(await this.writeSessions());
    await this.announce();
  }

  private async removeOutdated(): Promise<void> {
    const { db } = this.context;
    const old = this.entries.flatMap(({ before, ...entry }) => (before ? { before, ...entry } : []));
    const removeWhere = async (
      outdated: (entry: (typeof old)[number]) => boolean,
      remove: (keys: number[]) => unknown,
    ) => {
      const keys = old.filter(outdated).map(({ before }) => before.key);
      if (keys.length > 0) await remove(keys);
    };
    const using = (statement: (typeof REMOVE)['sessions']) => (keys: number[]) => db.run(statement, { keys });
    await removeWhere(({ row }) => row === null, using(REMOVE.sessions));
    await removeWhere(({ pack }) => pack !== undefined, using(REMOVE.contents));
    await removeWhere(({ lists }) => lists !== undefined, using(REMOVE.facets));
    await removeWhere(({ lists }) => lists !== undefined, using(REMOVE.toolCalls));
    await removeWhere(
      ({ before, text }) => before.listed && text !== undefined,
      (keys) => db.dialect.search.remove(db, keys),
    );
    const left = old.flatMap(({ before, row }) =>
      before.segmentKey === row?.segmentKey ? [] : (before.segmentKey ?? []),
    );
    if (left.length > 0) await db.update(segments, { stale: true }, db.dialect.among(segments.key, left));
  }

  /** Returns the key of each entry's session. */
  private async writeSessions(): Promise<(entry: Entry) => number> {
    const { db } = this.context;
    const replacing = this.entries.flatMap(({ before, row }) =>
      before && row ? { ...row, key: before.key, revision: before.revision + 1 } : [],
    );
    await db.insert(sessions, replacing, REPLACE);
    const fresh = this.entries.flatMap(({ before, row }) => (!before && row ? row : []));
    const created = await db.insert(sessions, fresh, 'returning key, project, id');
    const keys = new Map(created.map(([key, project, id]) => [`${project}\n${id}`, Number(key)]));
    return ({ before, row }) => {
      const key = before?.key ?? keys.get(`${row?.project}\n${row?.id}`);
      if (key === undefined) throw new Error('A session id did not read back as written');
      return key;
    };
  }

  private async insertDependents(keyOf: (entry: Entry) => number): Promise<void> {
    const { db } = this.context;
    const packs: (typeof contents.$inferInsert)[] = [];
    const texts: { sessionKey: number; text: string }[] = [];
    const lists = this.entries.flatMap((entry) => {
      const { pack, text, lists } = entry;
      const sessionKey = keyOf(entry);
      if (pack) packs.push({ sessionKey, pack });
      if (text) texts.push({ sessionKey, text });
      for (const row of lists ? [...lists.facets, ...lists.calls] : []) row.sessionKey = sessionKey;
      return lists ?? [];
    });
    await db.insert(contents, packs);
    await db.insert(
      facets,
      lists.flatMap((own) => own.facets),
    );
    await db.insert(
      toolCalls,
      lists.flatMap((own) => own.calls),
    );
    await db.dialect.search.add(db, texts);
  }

  /** The revision's row is locked first, so revisions commit in order and rollups cannot deadlock. */
  private async announce(): Promise<void> {
    const { db } = this.context;
    const rollups = new RollupChanges();
    for (const { before, row } of this.entries) {
      if (before) rollups.count(before, -1);
      if (row) rollups.count(row, 1);
    }
    const touched = this.entries.flatMap(({ before, row }) => row ?? before ?? []);
    const revision = await addToCounter(db, 'revision', 1);
    await rollups.save(db);
    const byProject = [...groupBy(touched, ({ project }) => project)].map(([project, rows]) => ({
      revision,
      project,
      sessionIds: rows.length < MAX_CHANGED_IDS ? rows.map(({ id }) => id) : null,
    }));
    await db.insert(changes, byProject);
    if (revision % REVISIONS_KEPT === 0)
      await db.run(sql`delete from ${changes} where ${lte(changes.revision, revision - REVISIONS_KEPT)}`);
  }
}
