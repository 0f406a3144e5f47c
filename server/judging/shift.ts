import type { JudgeRun } from '../../lib/api/judges.ts';
import type { Summary } from '../../lib/api/session.ts';
import type { Judge } from '../../lib/api/settings.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { addSpending, spentToday } from '../../lib/judging/ledger.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { Asker } from '../asking.ts';
import type { Lease } from '../jobs/lease.ts';
import { poll } from '../jobs/repeat.ts';
import type { SharedRow } from '../jobs/shared-row.ts';
import { readTraits } from '../read-sessions.ts';
import type { Services } from '../services.ts';
import { type Book, interrupt, newRun, openDemand, settingsOf } from './book.ts';
import { Run } from './run.ts';

const POLL_MS = 500;

/** Adding a call's worst cost and taking it away again leaves dust, or less than nothing if midnight came between. */
const rounded = (usd: number) => Math.max(0, Number(usd.toFixed(10)));

interface Pass {
  sessions: Summary[];
  maxUsd: number;
  progress: JudgeRun;
  again?: boolean;
  /** Enters the progress, and the change in spending since the last entry. That falls when a call ends under its worst. */
  enter(book: Book, usd: number): void;
  /** Sees the book each time it is read. */
  heed?(book: Book, run: Run): void;
  onSettled?(session: Summary): void;
}

/** What a server does for a judge while it holds that judge's lease: a run on demand, or a round of watching. */
export class Shift {
  private readonly cancelled = new AbortController();
  private readonly signal: AbortSignal;

  /** `opening` is the book as read under the lease. */
  constructor(
    private readonly services: Services,
    private readonly project: string,
    private readonly judge: Judge,
    private readonly lease: Lease,
    private readonly book: SharedRow<Book>,
    readonly opening: Book,
  ) {
    this.signal = AbortSignal.any([lease.signal, this.cancelled.signal]);
  }

  cancel(): void {
    this.cancelled.abort();
  }

  /** Begins the run on demand, or goes on where another server left off. */
  async runDemand(): Promise<void> {
    const demand = openDemand(this.opening);
    if (!demand) return;
    const ifSame = (edit: (book: Book) => void) => (book: Book) => book.demand?.id === demand.id && edit(book);
    // Nothing tells which sessions were already scored again, and they would be paid for twice.
    if (demand.begun && demand.again) return void (await this.book.change(ifSame(interrupt)));
    await this.book.change(ifSame((book) => Object.assign(book.demand ?? {}, { begun: true })));

    const { store, models } = this.services;
    const { query, startedAt, spentUsd: spentBefore } = demand.run;
    try {
      const found = await readTraits(store, this.project, parseQuery(query), demand.limit);
      const progress = newRun(query, found, Date.parse(startedAt));
      const enter = (book: Book, usd: number) => {
        if (!book.run) return;
        const spentUsd = rounded(book.run.spentUsd + usd);
        // Cut short by a stop or a lost lease, it stays open for the next server.
        const { state, problem } = book.run.state === 'running' && !this.signal.aborted ? progress : book.run;
        book.run = this.lease.lost ? { ...book.run, spentUsd } : { ...progress, state, problem, spentUsd };
        // A provider that answers again need not be rested from.
        if (progress.scored > 0) book.hitch = null;
      };
      await this.pass({
        sessions: found.sessions,
        maxUsd: this.judge.maxUsd - spentBefore,
        progress,
        again: demand.again,
        enter: (book, usd) => ifSame(() => enter(book, usd))(book),
      });
    } catch (error) {
      if (!(error instanceof TurnreelError) || error.code !== 'invalid') throw error;
      await this.book.change(ifSame((book) => interrupt(book, models.describeError(error))));
    }
  }

  /** Throws what ended the round early. It gives way to a run on demand. */
  async watch(sessions: Summary[], onSettled: (session: Summary) => void): Promise<void> {
    const { now } = this.services;
    const progress = newRun('', { sessions, more: false }, now());
    const run = await this.pass({
      sessions,
      maxUsd: this.judge.maxUsd - spentToday(this.opening, now()),
      progress,
      enter(book, usd) {
        addSpending(book, usd, now());
        book.spending.usd = rounded(book.spending.usd);
      },
      heed: (book, round) => openDemand(book) && round.takeNoMore(),
      onSettled,
    });
    if (progress.state === 'stopped') throw run.failure;
  }

  private async pass({ sessions, maxUsd, progress, again, enter, heed, onSettled }: Pass): Promise<Run> {
    const { services, project, judge, signal, lease, opening: ledger } = this;
    const { prices } = await services.store.projects.getSettings(project);
    // A call is entered at its worst before it is made, so that the cap holds even if this server dies during it.
    const beforeCall = async () => {
      if (await lease.renew()) await save().catch(() => this.cancel());
      signal.throwIfAborted();
    };
    const asker: Asker = await Asker.open(services, { model: judge.model, prices, maxUsd, signal, beforeCall });
    // The scores of whoever had the lease before must show, or their sessions would be judged again.
    await services.store.upkeep.catchUp();

    const isCancelled = (book: Book) => book.cancellations !== ledger.cancellations;
    const look = (book: Book) => (isCancelled(book) ? this.cancel() : heed?.(book, run));
    let entered = { ...progress };
    let saving = Promise.resolve();
    const write = async () => {
      const latest = { ...progress, spentUsd: asker.committedUsd };
      const book = await this.book.change((book) => {
        enter(book, latest.spentUsd - entered.spentUsd);
        if (!isCancelled(book) && !lease.lost) book.errors = ledger.errors;
      });
      entered = latest;
      look(book);
    };
    const save = () => {
      saving = saving.then(write, write);
      return saving;
    };
    const run: Run = new Run(services, {
      project,
      judge,
      settings: settingsOf(judge, prices),
      sessions,
      asker,
      signal,
      ledger,
      progress,
      again,
      async afterEach(session, settled) {
        if (settled) onSettled?.(session);
        // Most sessions of a second run are unchanged, which is not worth a write.
        const news = progress.errors !== entered.errors || progress.scored !== entered.scored;
        if (news) await save();
      },
    });
    const stopLooking = poll(POLL_MS, () => this.book.read().then(look, () => {}));
    await run.finish().finally(stopLooking);
    await save();
    return run;
  }
}
