import { and, count, eq, gt, sql } from 'drizzle-orm';
import type { Match } from '../../lib/api/inspection.ts';
import { inCanonicalOrder } from '../../lib/events/stored.ts';
import { unpack } from '../../lib/pack/pack.ts';
import { highlighterFor } from '../../lib/query/highlight.ts';
import type { Query } from '../../lib/query/parse.ts';
import { contextView } from '../../lib/session/context-view.ts';
import { matchesIn, tellingMatch } from '../../lib/session/matches.ts';
import { MAX_INLINE_LENGTH, outlineOf, runViews, TURNS_PER_PAGE, turnView } from '../../lib/session/views.ts';
import { eventIdsOf, rawEvents, waterfallOf } from '../../lib/session/waterfall.ts';
import { DEFAULT_PROJECT } from '../../lib/vocabulary.ts';
import type {
  EventRequest,
  GroupRequest,
  ListRequest,
  OverviewRequest,
  StoredKey,
  StoreReads,
  ToolCallRequest,
} from '../store.ts';
import { AssembledSessions, turnAt } from './assembled.ts';
import { openForReading } from './connection.ts';
import { type Clock, type Context, createContext, type SqliteOptions } from './context.ts';
import { diskBytes } from './disk.ts';
import { census, histogram, stats, total } from './figures.ts';
import { groups, keyedFields } from './groups.ts';
import { listSessions, summaryOf } from './listing.ts';
import { overview } from './rollups.ts';
import { facets, inbox, sessions } from './schema.ts';
import { storage } from './storage.ts';
import { listToolCalls, toolFigures } from './tool-calls.ts';
import { listTraits } from './traits.ts';

const MAX_MATCHES = 500;
const MAX_CHANGED_IDS = 200;
const limitOf = (full: boolean) => (full ? Number.POSITIVE_INFINITY : MAX_INLINE_LENGTH);

export class SqliteReader implements StoreReads {
  private connected: { context: Context; assembled: AssembledSessions } | undefined;
  private lastCensus: { version: string; counts: ReturnType<typeof census> } | undefined;

  constructor(
    private readonly options: SqliteOptions,
    private readonly now: Clock,
  ) {}

  async status(project: string) {
    return this.snapshot((context) => {
      const { revision } = context.settings;
      const version = `${revision} ${project}`;
      if (this.lastCensus?.version !== version) this.lastCensus = { version, counts: census(context, project) };
      const backlog =
        context.db.select({ chunks: count() }).from(inbox).where(eq(inbox.project, project)).get()?.chunks ?? 0;
      return { backlog, revision, ...this.lastCensus.counts };
    });
  }

  async changesSince(project: string, since: number | null) {
    return this.snapshot(({ db, settings }) => {
      const { revision } = settings;
      if (revision === since) return null;
      if (since === null || Number(settings.get('deletedAtRevision')) > since) return { revision, sessionIds: null };
      const changed = and(eq(sessions.project, project), gt(sessions.revision, since));
      const ids = db.select({ id: sessions.id }).from(sessions).where(changed).limit(MAX_CHANGED_IDS).all();
      return { revision, sessionIds: ids.length < MAX_CHANGED_IDS ? ids.map(({ id }) => id) : null };
    });
  }

  async listSessions(project: string, request: ListRequest) {
    const page = this.snapshot((context) => listSessions(context, project, request));
    const highlight = request.withMatches ? highlighterFor(request.query) : undefined;
    if (!highlight) return page;
    const { context, assembled } = this.connection;
    for (const summary of page.sessions) {
      const row = context.lookup.find(project, summary.id);
      if (row?.tier !== 'held' && row?.tier !== 'hot') continue;
      summary.match = tellingMatch(await assembled.once(row), highlight);
    }
    return page;
  }

  async stats(project: string, query: Query) {
    return this.snapshot((context) => stats(context, project, query));
  }

  async histogram(project: string, query: Query) {
    return this.snapshot((context) => histogram(context, project, query));
  }

  async groups(project: string, request: GroupRequest) {
    return this.snapshot((context) => groups(context, project, request));
  }

  async listTraits(project: string, request: ListRequest) {
    return this.snapshot((context) => listTraits(context, project, request));
  }

  async getDocument(project: string, name: string): Promise<unknown> {
    return JSON.parse(this.connection.context.settings.get(`document ${project} ${name}`) ?? 'null');
  }

  async keyedFields(project: string) {
    return this.snapshot((context) => keyedFields(context, project));
  }

  async listToolCalls(project: string, request: ToolCallRequest) {
    return this.snapshot((context) => listToolCalls(context, project, request));
  }

  async toolFigures(project: string, query: Query) {
    return this.snapshot((context) => toolFigures(context, project, query));
  }

  async overview(project: string, request: OverviewRequest) {
    return this.snapshot((context) => overview(context, project, request));
  }

  async storage(project: string) {
    return this.snapshot((context) => storage(context, project));
  }

  async getSession(project: string, id: string, fromTurn: number, { whole = false } = {}) {
    const { row, session } = await this.open(project, id);
    const nextFrom = whole ? Number.POSITIVE_INFINITY : fromTurn + TURNS_PER_PAGE;
    return {
      session: summaryOf(this.connection.context, row),
      turns: session.turns.slice(fromTurn - 1, nextFrom - 1).map((turn) => turnView(turn, limitOf(whole))),
      nextFrom: nextFrom <= session.turns.length ? nextFrom : null,
      runs: runViews(session),
      findings: session.findings,
      feedback: session.feedback,
      metadata: session.metadata,
    };
  }

  async getOutline(project: string, id: string) {
    return { turns: outlineOf((await this.open(project, id)).session) };
  }

  async getTurn(project: string, id: string, index: number) {
    return turnView(turnAt((await this.open(project, id)).session, index), limitOf(true));
  }

  async getContext(project: string, id: string, index: number, full: boolean) {
    const { session } = await this.open(project, id);
    return contextView(session, turnAt(session, index), limitOf(full));
  }

  async getWaterfall(project: string, id: string) {
    return { spans: waterfallOf((await this.open(project, id)).session) };
  }

  async getEvents(project: string, id: string, { turn, event }: EventRequest) {
    const { row, session } = await this.open(project, id);
    const wanted = turn === undefined ? undefined : eventIdsOf(session, turnAt(session, turn));
    const all = inCanonicalOrder(unpack(await this.connection.context.lookup.packOf(row)));
    const chosen = all.filter((stored) => (wanted?.has(stored.id) ?? true) && (event ?? stored.id) === stored.id);
    return { events: rawEvents(chosen, MAX_INLINE_LENGTH) };
  }

  async getMatches(project: string, id: string, query: Query) {
    const [{ session }, highlight] = [await this.open(project, id), highlighterFor(query)];
    const matches: Match[] = [];
    for (const match of highlight ? matchesIn(session, highlight) : []) if (matches.push(match) === MAX_MATCHES) break;
    return { matches };
  }

  async getPack(project: string, id: string) {
    const { lookup } = this.connection.context;
    const row = lookup.require(project, id);
    return { id: row.id, packed: await lookup.packOf(row) };
  }

  async getSettings(project: string) {
    return this.connection.context.projects.settingsOf(project);
  }

  async fullSessions(project: string) {
    const full = and(eq(facets.project, project), eq(facets.field, 'full'), eq(sessions.key, facets.sessionKey));
    const { id, details } = sessions;
    const rows = this.connection.context.db.select({ id, details }).from(facets).crossJoin(sessions).where(full).all();
    return { sessionIds: rows.map((row) => row.id), traceIds: rows.flatMap((row) => row.details.traceIds) };
  }

  async listProjects() {
    const used = this.connection.context.db.selectDistinct({ project: sessions.project }).from(sessions).all();
    return [...new Set([DEFAULT_PROJECT, ...[...used, ...(await this.listKeys())].map(({ project }) => project)])];
  }

  async listKeys(): Promise<StoredKey[]> {
    return JSON.parse(this.connection.context.settings.get('keys') ?? '[]');
  }

  async usage() {
    const { context } = this.connection;
    const waiting =
      context.db
        .select({ bytes: total(sql`length(${inbox.packed})`) })
        .from(inbox)
        .get()?.bytes ?? 0;
    return { ...diskBytes(context), waiting };
  }

  async clock() {
    return this.now();
  }

  close(): void {
    this.connected?.context.db.$client.close();
  }

  private get connection() {
    if (this.connected) return this.connected;
    const context = createContext(openForReading(this.options.dataDir), this.options, this.now);
    this.connected = { context, assembled: new AssembledSessions(context) };
    return this.connected;
  }

  /** Several statements that must see the same state. */
  private snapshot<T>(read: (context: Context) => T): T {
    const { context } = this.connection;
    return context.db.$client.transaction(read)(context);
  }

  private async open(project: string, id: string) {
    const { context, assembled } = this.connection;
    const row = context.lookup.require(project, id);
    return { row, session: await assembled.of(row) };
  }
}
