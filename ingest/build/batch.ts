import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../db/context.ts';
import { getSetting } from '../../db/control/settings.ts';
import { type InboxRow, keyOf } from '../../db/events/inbox.ts';
import { Change } from '../../db/sessions/change.ts';
import { Damaged, packsOf, sessionsById, sessionsHolding } from '../../db/sessions/lookup.ts';
import type { Lifecycle } from '../../db/sessions/session-rows.ts';
import type { SessionRow } from '../../db/sql/tables.ts';
import { distinct, groupBy } from '../../lib/collections.ts';
import { unpack } from '../../lib/pack/pack.ts';
import { Redactor } from '../../lib/redaction/redactor.ts';
import type { RedactionKind } from '../../lib/redaction/rules.ts';
import { drawFor } from '../../lib/sampling/policy.ts';
import { type Digest, digest } from '../../lib/session/digest.ts';
import { Filing, type SessionFile } from '../../lib/session/router.ts';

const isKept = (row: SessionRow) => row.tier === 'hot' || row.tier === 'cold';

/** Some filing within one project and one transaction. The caller has claimed the addresses; sessions are locked here. */
export class Round {
  private readonly filing: Filing;
  private readonly holders = new Map<string, string[]>();
  private readonly stored = new Map<string, { row: SessionRow; pack(): Promise<string> } | undefined>();
  private readonly arrivalTimes = new Map<SessionFile, number[]>();
  private readonly readyPacks = new Map<SessionFile, string | undefined>();
  private readonly reread = new Set<SessionFile>();
  private readonly redacted = new Set<SessionFile>();

  constructor(
    private readonly context: Context,
    private readonly project: string,
  ) {
    this.filing = new Filing({
      sessionsHolding: async (traceId) => this.holders.get(traceId) ?? [],
      eventsOf: async (id) => {
        await this.load([id]);
        const stored = this.stored.get(id);
        return stored ? unpack(await stored.pack()) : [];
      },
    });
  }

  /** Takes all the chunks of some addresses, and returns the sessions that each address concerns. */
  async add(all: InboxRow[]): Promise<Map<string, SessionFile[]>> {
    const arrivals = [...groupBy(all, keyOf)].map(([key, chunks]) => {
      const [{ kind, address: id }] = chunks as [InboxRow];
      return { key, chunks, address: { kind, id }, events: chunks.flatMap((chunk) => unpack(chunk.packed)) };
    });
    const traceIds = arrivals.flatMap(({ address }) => (address.kind === 'trace' ? address.id : []));
    const named = arrivals.flatMap(({ address, events }) =>
      address.kind === 'trace' ? [address.id, ...distinct(events.map((event) => event.sessionId))] : address.id,
    );
    await this.load([...(await this.findHolders(traceIds)), ...named]);

    const concerned = new Map<string, SessionFile[]>();
    for (const { key, chunks, address, events } of arrivals) {
      const imported = chunks.some((chunk) => chunk.imported);
      const files = await this.filing.add(address, events, imported);
      const times = [chunks[0], chunks.at(-1)].flatMap((chunk) => chunk?.receivedAt ?? []);
      for (const file of files) {
        // A session that came whole in one request is already packed.
        const isWhole = chunks.length === 1 && files.length === 1 && file.events.size === events.length;
        const isNew = !this.arrivalTimes.has(file) && !this.stored.get(file.id);
        this.readyPacks.set(file, isWhole && isNew ? chunks[0]?.packed : undefined);
        this.arrivalTimes.set(file, [...(this.arrivalTimes.get(file) ?? []), ...times]);
      }
      concerned.set(key, files);
    }
    return concerned;
  }

  /** Reads sessions' events anew, as today's dialects see them. They may find a session id in one of `traceIds`. Returns those that are damaged. */
  async readAgain(ids: string[], traceIds: string[]): Promise<string[]> {
    await this.load([...ids, ...(await this.findHolders(traceIds))]);
    const unlessDamaged = (error: unknown) => (error instanceof Damaged ? undefined : Promise.reject(error));
    const unreadable: string[] = [];
    for (const id of ids) {
      const file = await this.filing.open(id).catch(unlessDamaged);
      if (file) this.reread.add(file);
      else unreadable.push(id);
    }
    for (const id of traceIds) await this.filing.add({ kind: 'trace', id }, [], false).catch(unlessDamaged);
    return unreadable;
  }

  /** Redacts the events of the sessions that are read again, and returns the rows of those that it changed. */
  redact(kinds: readonly RedactionKind[]): SessionRow[] {
    for (const file of this.reread) {
      const redactor = new Redactor(kinds);
      for (const stored of file.events.values()) {
        const event = stored.read();
        if (isDeepStrictEqual(redactor.event(event, file.id), event)) continue;
        file.events.set(stored.id, { ...stored, read: () => redactor.event(stored.read(), file.id) });
        this.redacted.add(file);
      }
    }
    return [...this.redacted].flatMap(({ id }) => this.stored.get(id)?.row ?? []);
  }

  /** `digested` hears of each session. */
  async digest(digested?: (file: SessionFile, digest: Digest) => void): Promise<Change> {
    const { db, projects } = this.context;
    const [{ assemblyOf }, salt = ''] = [await projects.load(db, this.project), await getSetting(db, 'salt')];
    const change = new Change(this.context);
    for (const file of new Set([...this.filing.changed(), ...this.reread])) {
      const row = this.stored.get(file.id)?.row;
      if (file.events.size === 0) {
        if (row) change.delete(row);
        continue;
      }
      const resentRecords = (row?.resentRecords ?? 0) + file.resentRecords;
      const lifecycle = { ...(row && !file.changed ? row : this.lifecycleOf(file, row, salt)), resentRecords };
      // Its segment holds the old text. Maintenance rewrites that, and archives the session again.
      if (this.redacted.has(file) && lifecycle.tier === 'cold') lifecycle.tier = 'hot';
      const result = digest(file.events.values(), assemblyOf(lifecycle), this.readyPacks.get(file));
      change.write(row, lifecycle, result);
      digested?.(file, result);
    }
    return change;
  }

  private async findHolders(traceIds: string[]): Promise<string[]> {
    const found = traceIds.length > 0 ? await sessionsHolding(this.context.db, this.project, traceIds) : [];
    for (const { traceId, id } of found) this.holders.set(traceId, [...(this.holders.get(traceId) ?? []), id]);
    return found.map(({ id }) => id);
  }

  private async load(wanted: string[]): Promise<void> {
    const ids = distinct(wanted).filter((id) => !this.stored.has(id));
    if (ids.length === 0) return;
    const rows = await this.context.db.lock('wait', sessionsById, { project: this.project, ids });
    const packOf = await packsOf(this.context, rows);
    for (const id of ids) this.stored.set(id, undefined);
    for (const row of rows) this.stored.set(row.id, { row, pack: () => packOf(row) });
  }

  private lifecycleOf(file: SessionFile, row: SessionRow | undefined, salt: string): Omit<Lifecycle, 'resentRecords'> {
    // The pins and verdicts of the sessions that a late id moved events from follow those events.
    const formerly = [...file.takenFrom].flatMap((id) => this.stored.get(id)?.row ?? []);
    const past = row ? [row, ...formerly] : formerly;
    const times = [
      ...(this.arrivalTimes.get(file) ?? []),
      ...past.flatMap((old) => [old.firstEventAt, old.lastEventAt]),
    ];
    if (times.length === 0) times.push(this.context.now());
    const staysDropped = row?.tier === 'dropped' && !file.grew && formerly.length === 0;
    return {
      project: this.project,
      id: file.id,
      tier: past.some(isKept) ? 'hot' : staysDropped ? 'dropped' : 'held',
      verdict: past.reduce((bits, { verdict }) => bits | verdict, 0),
      draw: row?.draw ?? drawFor(salt, this.project, file.id),
      pinned: past.some(({ pinned }) => pinned),
      imported: file.imported || past.some(({ imported }) => imported),
      firstEventAt: times.reduce((a, b) => Math.min(a, b)),
      lastEventAt: times.reduce((a, b) => Math.max(a, b)),
    };
  }
}
