import type { Match } from '../../lib/api/inspection.ts';
import { inCanonicalOrder } from '../../lib/events/stored.ts';
import { unpack } from '../../lib/pack/pack.ts';
import { soughtPhrases } from '../../lib/query/highlight.ts';
import type { Query } from '../../lib/query/parse.ts';
import { assemble } from '../../lib/session/assemble.ts';
import { contextView } from '../../lib/session/context-view.ts';
import { bestMatch, matchesIn } from '../../lib/session/matches.ts';
import { MAX_INLINE_LENGTH, outlineOf, runViews, TURNS_PER_PAGE, turnView } from '../../lib/session/views.ts';
import { eventIdsOf, rawEvents, waterfallOf } from '../../lib/session/waterfall.ts';
import { type Context, inSnapshot, openContext } from '../context.ts';
import { documentName, getSetting } from '../control/settings.ts';
import { groups } from '../reports/groups.ts';
import { histogram } from '../reports/histogram.ts';
import { overview } from '../reports/overview.ts';
import { stats } from '../reports/stats.ts';
import { storage } from '../reports/storage.ts';
import { listToolCalls, toolFigures } from '../reports/tool-calls.ts';
import { select } from '../sql/db.ts';
import { keys } from '../sql/tables.ts';
import { archiveBytes, waitingBytes } from '../sql/usage.ts';
import type { EventRequest, ListRequest, StoreOptions, StoreReads } from '../store.ts';
import { AssembledSessions, turnAt } from './assembled.ts';
import { keyedFields } from './keyed-fields.ts';
import { packOf, packsOf, requireSession } from './lookup.ts';
import { sessionRows } from './paging.ts';
import { changesSince, fullSessions, listProjects, status } from './status.ts';
import { searchNotice, summarizer } from './summaries.ts';
import { listTraits } from './traits.ts';

const MAX_MATCHES = 500;
const limitOf = (full: boolean) => (full ? Number.POSITIVE_INFINITY : MAX_INLINE_LENGTH);
const allKeys = () => select().from(keys).orderBy(keys.createdAt, keys.id);

type Read<Args extends unknown[], Result> = (context: Context, ...args: Args) => Promise<Result>;

/** One server's reads of a store. It connects at its first call. */
export class Reader implements StoreReads {
  private connecting: Promise<{ context: Context; assembled: AssembledSessions }> | undefined;

  constructor(
    private readonly options: StoreOptions,
    private readonly now?: () => number,
  ) {}

  readonly status = this.consistent(status);
  readonly stats = this.consistent(stats);
  readonly histogram = this.consistent(histogram);
  readonly groups = this.consistent(groups);
  readonly listTraits = this.consistent(listTraits);
  readonly listToolCalls = this.consistent(listToolCalls);
  readonly toolFigures = this.consistent(toolFigures);
  readonly overview = this.consistent(overview);
  readonly storage = this.consistent(storage);
  readonly changesSince = this.plain(changesSince);
  readonly keyedFields = this.plain(keyedFields);
  readonly fullSessions = this.plain(fullSessions);
  readonly listProjects = this.plain(listProjects);
  readonly listKeys = this.plain(({ db }) => db.all(allKeys));
  readonly clock = this.plain(async ({ now }) => now());

  readonly getSettings = this.plain(
    async ({ db, projects }, project: string) => (await projects.load(db, project)).settings,
  );

  readonly getDocument = this.plain(
    async ({ db }, project: string, name: string): Promise<unknown> =>
      JSON.parse((await getSetting(db, documentName(project, name))) ?? 'null'),
  );

  readonly usage = this.plain(async ({ db, backend }) => ({
    database: await backend.databaseBytes(),
    archive: await archiveBytes(db),
    waiting: await waitingBytes(db),
  }));

  readonly listSessions = this.consistent(async (context, project: string, request: ListRequest) => {
    const { rows, nextCursor } = await sessionRows(context, project, request);
    const sessions = rows.map(await summarizer(context, rows));
    const phrases = request.withMatches ? soughtPhrases(request.query) : [];
    if (phrases.length > 0) {
      const searched = rows.filter(({ tier }) => tier === 'held' || tier === 'hot');
      const [readPack, { assemblyOf }] = [
        await packsOf(context, searched),
        await context.projects.load(context.db, project),
      ];
      for (const row of searched) {
        const summary = sessions[rows.indexOf(row)];
        if (summary) summary.match = bestMatch(assemble(unpack(await readPack(row)), assemblyOf(row)), phrases);
      }
    }
    return { sessions, nextCursor, ...(await searchNotice(context, project, request.query)) };
  });

  async getSession(project: string, id: string, fromTurn: number, { whole = false } = {}) {
    const { context, row, session } = await this.open(project, id);
    const nextFrom = whole ? Number.POSITIVE_INFINITY : fromTurn + TURNS_PER_PAGE;
    return {
      session: (await summarizer(context, [row]))(row),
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
    const { context, row, session } = await this.open(project, id);
    const wanted = turn === undefined ? undefined : eventIdsOf(session, turnAt(session, turn));
    const all = inCanonicalOrder(unpack(await packOf(context, row)));
    const chosen = all.filter((stored) => (wanted?.has(stored.id) ?? true) && (event ?? stored.id) === stored.id);
    return { events: rawEvents(chosen, MAX_INLINE_LENGTH) };
  }

  async getMatches(project: string, id: string, query: Query) {
    const { session } = await this.open(project, id);
    const matches: Match[] = [];
    for (const match of matchesIn(session, soughtPhrases(query))) if (matches.push(match) === MAX_MATCHES) break;
    return { matches };
  }

  async getPack(project: string, id: string) {
    const { context } = await this.connect();
    const row = await requireSession(context.db, project, id);
    return { id: row.id, packed: await packOf(context, row) };
  }

  async close(): Promise<void> {
    const connected = await this.connecting?.catch(() => undefined);
    await connected?.context.backend.close();
  }

  private connect() {
    this.connecting ??= openContext(this.options, { writing: false, now: this.now }).then(
      (context) => ({ context, assembled: new AssembledSessions(context) }),
      (error) => {
        this.connecting = undefined;
        throw error;
      },
    );
    return this.connecting;
  }

  private plain<Args extends unknown[], Result>(read: Read<Args, Result>) {
    return async (...args: Args) => read((await this.connect()).context, ...args);
  }

  /** For several statements that must see the same state. */
  private consistent<Args extends unknown[], Result>(read: Read<Args, Result>) {
    return this.plain((context, ...args: Args) => inSnapshot(context, (within) => read(within, ...args)));
  }

  private async open(project: string, id: string) {
    const { context, assembled } = await this.connect();
    const row = await requireSession(context.db, project, id);
    return { context, row, session: await assembled.of(row) };
  }
}
