import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JudgeRun, JudgeStatus } from '../../lib/api/judges.ts';
import type { Summary } from '../../lib/api/session.ts';
import type { Judge, ProjectSettings } from '../../lib/api/settings.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { errorOf, mayRetry, spentToday, WATCHED_SESSIONS } from '../../lib/judging/ledger.ts';
import { judgeQuestions } from '../../lib/judging/prompt.ts';
import { isFrom, queriesOf, sourceOf } from '../../lib/judging/source.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { Asker } from '../asking.ts';
import { Lease } from '../jobs/lease.ts';
import type { SharedRow } from '../jobs/shared-row.ts';
import { logFailure } from '../log.ts';
import { CapReached, refusesAll } from '../model-failures.ts';
import { deletedAmong, narrowed, readTraits } from '../read-sessions.ts';
import type { Services } from '../services.ts';
import { type Book, bookOf, hitchOf, newRun, openDemand, runOf, settingsOf } from './book.ts';
import { Shift } from './shift.ts';

export interface RunRequest {
  q: string;
  limit: number;
  again?: boolean;
}

const ERRORS_SHOWN = 20;
/** A round of watching is short, so that changed settings and other servers get their turn. */
const ROUND_SIZE = 100;
const REST_MS = 5 * MINUTE;
/** A refusal costs nothing, and the account may be mended at any moment. */
const REST_AFTER_REFUSAL_MS = 30 * SECOND;
/** Time alone can make a session match, or its retry due. */
const LONGEST_LULL_MS = MINUTE;
const QUEUE_POLL_MS = 250;

/** One judge of one project on this server. All that matters is in its book, which every server shares. */
export class Bench {
  private readonly book: SharedRow<Book>;
  private readonly leaseName: string;
  private readonly openedAt: number;
  private working?: { shift?: Shift; ended: Promise<unknown> };
  private attending?: Promise<void>;
  /** These three only save reading: watched sessions that need nothing, and when there was last nothing to do. */
  private settled = new Set<string>();
  private lull?: { revision: number; settings: string; until: number };
  private nextSweepAt = 0;

  constructor(
    private readonly services: Services,
    private readonly project: string,
    private readonly name: string,
  ) {
    this.book = bookOf(services.store, project, name);
    this.leaseName = `judge ${name} ${project}`;
    this.openedAt = services.now();
  }

  async status(judge: Judge): Promise<JudgeStatus> {
    const { store } = this.services;
    const book = await this.book.read();
    const { prices } = await store.projects.getSettings(this.project);
    const count = async (query: string) => (await store.reports.stats(this.project, parseQuery(query))).sessions;
    const queries = queriesOf(judge);
    const errors = book.errors.filter(({ source }) => isFrom(judge, source));
    return {
      judge,
      scored: await count(queries.scored),
      failing: await count(queries.failing),
      queries,
      run: runOf(book, judge),
      spentTodayUsd: spentToday(book, this.services.now()),
      watchProblem: hitchOf(book, settingsOf(judge, prices))?.message ?? null,
      errorCount: errors.length,
      errors: errors.slice(0, ERRORS_SHOWN).map(({ source, recursUnder, ...error }) => error),
    };
  }

  /** Resolves once the run is in the book. It begins when a round of watching, on any server, has given way. */
  async start(judge: Judge, { q, limit, again = false }: RunRequest): Promise<JudgeRun> {
    const { store, stopping, now } = this.services;
    const run = newRun(q, await readTraits(store, this.project, parseQuery(q), limit), now());
    const { prices } = await store.projects.getSettings(this.project);
    // A missing key or price, or too small a window, is refused now, while someone is there to read it.
    const asker = await Asker.open(this.services, {
      model: judge.model,
      prices,
      maxUsd: judge.maxUsd,
      signal: stopping,
    });
    judgeQuestions(judge, asker.contextWindow);

    const earlier = openDemand(await this.book.read());
    const lease = await Lease.take(this.services, this.leaseName);
    const abandoned = lease && earlier?.begun ? earlier.id : undefined;
    const id = randomUUID();
    try {
      await this.book.change((book) => {
        const open = openDemand(book);
        if (open && open.id !== abandoned)
          throw new TurnreelError('conflict', `${judge.name} is already running. Wait for it, or cancel it.`);
        Object.assign(book, { run, demand: { id, limit, again, begun: false, failing: queriesOf(judge).failing } });
      });
    } catch (error) {
      await lease?.release();
      throw error;
    }
    this.seeThrough(id, lease).catch((error) => this.report(error));
    return run;
  }

  /** Another server that is at work stops within a second. */
  async cancel(alsoEdit?: (book: Book) => void): Promise<void> {
    const { working } = this;
    await this.book.change((book) => {
      book.cancellations++;
      if (book.run?.state === 'running') book.run.state = 'cancelled';
      alsoEdit?.(book);
    });
    working?.shift?.cancel();
    await working?.ended;
  }

  /** Keeps the day's spending, so that removing a judge and adding it again does not lift its cap. */
  clear(): Promise<void> {
    return this.cancel((book) => Object.assign(book, { run: null, demand: null, errors: [], hitch: null }));
  }

  /** Resolves once this server has entered its work in the book, and given up the lease. */
  async rest(): Promise<void> {
    await this.attending;
    await this.working?.ended;
  }

  /** Picks up a run on demand that no server is at work on, or else watches for one round. */
  attend(judge: Judge, settings: ProjectSettings): void {
    if (this.working || this.attending) return;
    this.attending = this.findWork(judge, settings)
      .catch((error) => this.report(error))
      .finally(() => {
        this.attending = undefined;
      });
  }

  private report(error: unknown): void {
    if (!this.services.stopping.aborted) logFailure(this.services.log, 'judging', error, this.project);
  }

  private async findWork(judge: Judge, settings: ProjectSettings): Promise<void> {
    const book = await this.withoutDeleted(await this.book.read());
    if (openDemand(book))
      await this.work(await Lease.take(this.services, this.leaseName), (shift) => shift.runDemand());
    else if (judge.watch !== null) await this.watch(judge, judge.watch, book, settingsOf(judge, settings.prices));
  }

  private async seeThrough(id: string, taken: Lease | undefined): Promise<void> {
    let lease = taken;
    while (!lease) {
      await sleep(QUEUE_POLL_MS, undefined, { signal: this.services.stopping });
      const open = openDemand(await this.book.read());
      if (open?.id !== id || open.begun) return;
      lease = await Lease.take(this.services, this.leaseName);
    }
    await this.work(lease, (shift) => shift.runDemand());
  }

  private async watch(judge: Judge, query: string, book: Book, settings: string): Promise<void> {
    const { store, now } = this.services;
    const known = this.lull?.settings === settings && now() < this.lull.until ? this.lull.revision : null;
    const changes = await store.sessions.changesSince(this.project, known);
    if (!changes) return;
    const isResting = (latest: Book) => {
      const { since = 0, until = 0 } = hitchOf(latest, settings) ?? {};
      // A server that started since then may have a new key.
      return now() < until && since >= this.openedAt;
    };
    if (isResting(book)) return;
    const lull = { revision: changes.revision, settings, until: now() + LONGEST_LULL_MS };
    const keyOf = (session: Summary) => `${session.id}\n${sourceOf(judge, session)}`;
    const dueOf = (sessions: Summary[], latest: Book) =>
      sessions
        .filter((session) => !this.settled.has(keyOf(session)))
        .filter((session) => mayRetry(errorOf(latest, session.id, sourceOf(judge, session)), settings, now()))
        .slice(0, ROUND_SIZE);
    const noteHitch = async (error?: unknown) => {
      // The cap, a missing price or a bad query cost nothing to meet again, and may be cured at any moment.
      const isFree = error instanceof CapReached || (error instanceof TurnreelError && error.code === 'invalid');
      const restMs = refusesAll(error) ? Math.max(REST_AFTER_REFUSAL_MS, error.retryAfterMs) : REST_MS;
      const rest = isFree ? { until: 0 } : { since: now(), until: now() + restMs };
      const message = this.services.models.describeError(error);
      if (isFree) this.lull = lull;
      await this.book.change((latest) => {
        latest.hitch = error ? { message, settings, ...rest } : null;
      });
    };

    const sessions = await this.finishedMatches(query).catch((error) => {
      if (error instanceof TurnreelError && error.code === 'invalid') return noteHitch(error);
      throw error;
    });
    if (!sessions) return;
    this.settled = new Set(sessions.map(keyOf).filter((key) => this.settled.has(key)));
    if (dueOf(sessions, book).length === 0) {
      this.lull = lull;
      if (book.hitch) await noteHitch();
      return;
    }
    await this.work(await Lease.take(this.services, this.leaseName), async (shift, present) => {
      if (!isDeepStrictEqual(present, judge) || openDemand(shift.opening) || isResting(shift.opening)) return;
      await shift
        .watch(dueOf(sessions, shift.opening), (session) => this.settled.add(keyOf(session)))
        .then(() => noteHitch(), noteHitch);
    });
  }

  private async finishedMatches(query: string): Promise<Summary[]> {
    const finished = narrowed(query, '-outcome:running -outcome:paused -tier:dropped');
    return (await readTraits(this.services.store, this.project, finished, WATCHED_SESSIONS)).sessions;
  }

  /** Reads book and judge anew, since another server may have changed them just before the lease was taken. */
  private async work(lease: Lease | undefined, task: (shift: Shift, judge: Judge) => Promise<void>): Promise<void> {
    if (!lease) return;
    const { store } = this.services;
    const working: Bench['working'] = { ended: Promise.resolve() };
    const done = lease.during(async () => {
      const opening = await this.book.read();
      const judge = (await store.projects.getSettings(this.project)).judges.find(({ name }) => name === this.name);
      if (!judge) return;
      working.shift = new Shift(this.services, this.project, judge, lease, this.book, opening);
      await task(working.shift, judge);
    });
    const end = () => {
      if (this.working === working) this.working = undefined;
    };
    working.ended = done.then(end, end);
    this.working = working;
    await done;
  }

  /** An error names its session, and may quote what the model said of it. */
  private async withoutDeleted(book: Book): Promise<Book> {
    const { store, now } = this.services;
    if (book.errors.length === 0 || now() < this.nextSweepAt) return book;
    this.nextSweepAt = now() + LONGEST_LULL_MS;
    const named = book.errors.map(({ sessionId }) => sessionId);
    const deleted = await deletedAmong(store, this.project, named);
    return this.book.change((latest) => {
      latest.errors = latest.errors.filter(({ sessionId }) => !deleted.has(sessionId));
    });
  }
}
