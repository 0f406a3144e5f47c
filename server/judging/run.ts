import { readFeedback } from '../../ingest/feedback.ts';
import type { JudgeRun } from '../../lib/api/judges.ts';
import type { Summary } from '../../lib/api/session.ts';
import type { Judge } from '../../lib/api/settings.ts';
import { addError, clearError, errorOf, type Ledger } from '../../lib/judging/ledger.ts';
import { hasContent, judgeQuestions, type Score } from '../../lib/judging/prompt.ts';
import { sourceOf } from '../../lib/judging/source.ts';
import { excerpt } from '../../lib/text.ts';
import type { Asker } from '../asking.ts';
import { CapReached, CutShort, ProviderFailure, refusesAll } from '../model-failures.ts';
import { readWhole, unlessDeleted } from '../read-sessions.ts';
import type { Services } from '../services.ts';

export interface Assignment {
  project: string;
  judge: Judge;
  /** The mark of the judge's settings and the prices, from `settingsOf`. */
  settings: string;
  sessions: Summary[];
  asker: Asker;
  signal: AbortSignal;
  ledger: Ledger;
  /** Counted up as the work goes on. */
  progress: JudgeRun;
  /** Scores even the sessions that have not changed. */
  again?: boolean;
  /** `settled` is false if the session still lacks its score. */
  afterEach(session: Summary, settled: boolean): Promise<void>;
}

const AT_ONCE = 4;
const MOST_FAILURES_IN_A_ROW = 5;
const MAX_REASON_LENGTH = 2000;

/** One pass of a judge over a list of sessions. */
export class Run {
  /** What ended it early, other than its signal. */
  failure: unknown;
  private readonly waiting: Summary[];
  private readonly questionOf: ReturnType<typeof judgeQuestions>;
  private failuresInARow = 0;

  constructor(
    private readonly services: Services,
    private readonly assignment: Assignment,
  ) {
    const { sessions, ledger, judge, asker } = assignment;
    this.questionOf = judgeQuestions(judge, asker.contextWindow);
    const failedBefore = (session: Summary) => errorOf(ledger, session.id, sourceOf(judge, session));
    // Taken from the end. Those that failed before come last, so that they cannot hold up the others.
    const failed = new Set(sessions.filter(failedBefore));
    this.waiting = [...sessions.filter((session) => !failed.has(session)), ...failed].reverse();
  }

  /** Resolves once its scores show in reads. */
  async finish(): Promise<void> {
    const work = () => this.work().catch((error) => this.stopFor(error));
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    const { progress, signal } = this.assignment;
    if (progress.scored > 0) await this.services.store.upkeep.catchUp().catch((error) => this.stopFor(error));
    progress.problem = this.failure && !signal.aborted ? this.services.models.describeError(this.failure) : null;
    progress.state = signal.aborted ? 'cancelled' : this.failure ? 'stopped' : 'done';
  }

  /** Calls under way are paid for, so they go on. */
  takeNoMore(): void {
    this.waiting.length = 0;
  }

  private stopFor(error: unknown): void {
    this.failure ??= error;
    this.takeNoMore();
  }

  private async work(): Promise<void> {
    const { signal, progress, asker, afterEach } = this.assignment;
    for (let session = this.waiting.pop(); session && !signal.aborted; session = this.waiting.pop()) {
      const result = await this.judge(session).catch((error) => this.stopFor(error));
      if (result) progress[result]++;
      progress.spentUsd = asker.spentUsd;
      await afterEach(session, result !== undefined && result !== 'errors');
    }
  }

  private async judge({ id, tier }: Summary): Promise<'scored' | 'unchanged' | 'noContent' | 'errors'> {
    const { project, judge, asker, ledger, again, progress } = this.assignment;
    const { store, pipeline } = this.services;
    const detail = tier === 'dropped' ? undefined : await readWhole(store, project, id);
    if (!detail || !hasContent(detail)) return 'noContent';
    const source = sourceOf(judge, detail.session);
    if (!again && detail.feedback.some((item) => item.source === source)) return 'unchanged';

    const given: Score | undefined = await asker
      .ask(this.questionOf(detail))
      .catch((error) => this.noteError(id, source, error));
    if (!given) return 'errors';
    this.failuresInARow = 0;
    // A score would bring back a session that was deleted while the model thought.
    if (!(await store.sessions.getOutline(project, id).catch(unlessDeleted))) return 'noContent';
    const score = { name: judge.name, value: given.score, comment: excerpt(given.reason, MAX_REASON_LENGTH), source };
    await pipeline.accept(project, [
      readFeedback({ session_id: detail.session.id, id: `judge:${judge.name}`, ...score }),
    ]);
    clearError(ledger, id);
    if (given.score < judge.passScore) progress.failing++;
    return 'scored';
  }

  /** Throws on what is no fault of this session. */
  private noteError(sessionId: string, source: string, error: unknown): undefined {
    const { signal, ledger, settings } = this.assignment;
    if (signal.aborted || error instanceof CapReached || refusesAll(error)) throw error;
    const message = this.services.models.describeError(error);
    const recursUnder = error instanceof CutShort ? settings : undefined;
    addError(ledger, { sessionId, source, message, recursUnder }, this.services.now());
    const mayHitAll = recursUnder || (error instanceof ProviderFailure && error.mayPass);
    if (mayHitAll && ++this.failuresInARow >= MOST_FAILURES_IN_A_ROW) this.stopFor(error);
    return undefined;
  }
}
