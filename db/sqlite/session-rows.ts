import { eq, sql } from 'drizzle-orm';
import { MAX_SESSION_EVENTS } from '../../lib/events/types.ts';
import { displayText } from '../../lib/json/values.ts';
import { reasonBits } from '../../lib/sampling/verdict.ts';
import type { Digest } from '../../lib/session/digest.ts';
import { indexable, searchText } from '../../lib/session/search-text.ts';
import { clip } from '../../lib/text.ts';
import type { Context } from './context.ts';
import { compressPack } from './lookup.ts';
import { prepareInsert } from './placeholders.ts';
import { Rollups } from './rollups.ts';
import { contents, facets, type SessionRow, segments, sessions, toolCalls } from './schema.ts';

/** The part of a row that its events do not decide. */
export type Lifecycle = Pick<
  SessionRow,
  'project' | 'id' | 'tier' | 'verdict' | 'draw' | 'pinned' | 'imported' | 'firstEventAt' | 'lastEventAt'
>;

const startOf = (text: string | undefined, length: number) => (text === undefined ? null : clip(text, length));

const OUT_OF_ARCHIVE = { segmentKey: null, segmentOffset: null, segmentLength: null };

/** Writes a session and all that hangs on it. Every method runs inside `change`. */
export class SessionRows {
  private revision = 0;
  private readonly rollups: Rollups;
  private readonly insert;
  private readonly remove;
  private readonly searchIndex;

  constructor(private readonly context: Context) {
    const { db } = context;
    const key = sql.placeholder('key');
    this.rollups = new Rollups(db);
    this.insert = {
      session: prepareInsert(db, sessions),
      content: prepareInsert(db, contents),
      facet: prepareInsert(db, facets),
      toolCall: prepareInsert(db, toolCalls),
    };
    this.remove = {
      session: db.delete(sessions).where(eq(sessions.key, key)).prepare(),
      content: db.delete(contents).where(eq(contents.sessionKey, key)).prepare(),
      facets: db.delete(facets).where(eq(facets.sessionKey, key)).prepare(),
      toolCalls: db.delete(toolCalls).where(eq(toolCalls.sessionKey, key)).prepare(),
    };
    this.searchIndex = {
      insert: db.$client.prepare('insert into search (rowid, text) values (?, ?)'),
      remove: db.$client.prepare('delete from search where rowid = ?'),
    };
  }

  /** One transaction, which readers see as one new revision. */
  change<T>(write: () => T): T {
    const { db, settings } = this.context;
    const transaction = db.$client.transaction(() => {
      this.revision = settings.revision + 1;
      settings.set('revision', String(this.revision));
      this.rollups.reset();
      const result = write();
      this.rollups.flush();
      return result;
    });
    return transaction.immediate();
  }

  write(before: SessionRow | undefined, lifecycle: Lifecycle, digest: Digest): void {
    // A cold session is rewritten only to bring its summary up to date; its content stays where it is.
    const cold = lifecycle.tier === 'cold';
    if (before) this.delete(cold ? { ...before, segmentKey: null } : before);
    const { segmentKey, segmentOffset, segmentLength } = cold && before ? before : OUT_OF_ARCHIVE;
    const { session, figures } = digest;
    const { tokens, models, modelCosts, traceIds, findings, tags, strip, problem, outcome, startedAt, ...columns } =
      figures;
    const idle = this.context.now() - lifecycle.lastEventAt >= this.context.policy.idle;
    const { project, id, tier, verdict, draw, pinned, imported, firstEventAt, lastEventAt } = lifecycle;
    const row: Omit<SessionRow, 'key'> & { key: number | null } = {
      key: before?.key ?? null,
      project,
      id,
      tier,
      verdict,
      draw,
      pinned,
      imported,
      firstEventAt,
      lastEventAt,
      segmentKey,
      segmentOffset,
      segmentLength,
      listed: session.listed,
      outcome: outcome === 'running' && idle ? 'incomplete' : outcome,
      startedAt: startedAt ?? firstEventAt,
      totalTokens: tokens.input + tokens.output,
      inputTokens: tokens.input,
      cachedTokens: tokens.cached,
      cacheWriteTokens: tokens.cacheWrite,
      outputTokens: tokens.output,
      reasoningTokens: tokens.reasoning,
      evidence: reasonBits(digest.evidence),
      sampledOut: digest.sampledOut,
      revision: this.revision,
      details: { models, modelCosts, traceIds, findings, tags, strip, problem },
      ...columns,
    };
    this.rollups.count(row, 1);
    const sessionKey = this.insert.session(row);
    if (!cold) this.insert.content({ sessionKey, pack: compressPack(digest.packed) });
    const traces = digest.traceIds.map((value) => ({ field: 'trace', value, number: null }));
    const full = digest.eventCount >= MAX_SESSION_EVENTS ? [{ field: 'full', value: '', number: null }] : [];
    for (const { field, value, number } of [...digest.facets, ...traces, ...full])
      this.insert.facet({ sessionKey, project: row.project, field, value, number });
    let position = 0;
    for (const { index: turn, calls } of session.turns) {
      for (const { name, args, error, durationMs = null } of calls) {
        this.insert.toolCall({
          sessionKey,
          position: position++,
          turn,
          name,
          durationMs,
          args: startOf(displayText(args), 120),
          error: startOf(error, 200),
        });
      }
    }
    if (session.listed) this.index(sessionKey, row.title, cold || row.tier === 'dropped' ? '' : searchText(session));
  }

  update(row: SessionRow, values: Partial<SessionRow>): void {
    this.context.db
      .update(sessions)
      .set({ ...values, revision: this.revision })
      .where(eq(sessions.key, row.key))
      .run();
    this.rollups.count(row, -1);
    this.rollups.count({ ...row, ...values }, 1);
  }

  /** Lets go of the content that the archive now holds. */
  freeze(row: SessionRow, place: Pick<SessionRow, keyof typeof OUT_OF_ARCHIVE>): void {
    this.update(row, { tier: 'cold', ...place });
    this.remove.content.run({ key: row.key });
    this.searchIndex.remove.run(row.key);
    this.index(row.key, row.title, '');
  }

  delete(row: SessionRow): void {
    const { key, segmentKey, listed } = row;
    this.rollups.count(row, -1);
    for (const statement of Object.values(this.remove)) statement.run({ key });
    if (listed) this.searchIndex.remove.run(key);
    if (segmentKey !== null)
      this.context.db.update(segments).set({ stale: true }).where(eq(segments.key, segmentKey)).run();
  }

  private index(key: number, title: string | null, content: string): void {
    this.searchIndex.insert.run(key, `${indexable(title ?? '')}\n${content}`);
  }
}
