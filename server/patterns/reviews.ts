import { PatternReview } from '../../lib/api/settings.ts';
import { invalid, isInvalid, TurnreelError } from '../../lib/errors.ts';
import { openRun } from '../../lib/jobs.ts';
import type { ReviewState } from '../../lib/patterns/api.ts';
import type { ReviewProgress, ReviewRequest, StoredReview } from '../../lib/patterns/job.ts';
import { CANCELLED } from '../../lib/patterns/wording.ts';
import { HOUR, isoTime, SECOND } from '../../lib/units.ts';
import type { CarryOut, JobKind } from '../jobs/job.ts';
import type { Schedule } from '../jobs/schedule.ts';
import { refusesAll } from '../models/failures.ts';
import { deletedAmong } from '../read-sessions.ts';
import type { Services } from '../services.ts';

/* Starts a model's reviews, on demand and on schedule. */

const INTERRUPTED = 'The server stopped during the review. Start it again.';
const BUSY = 'A review is under way. Wait for it to end.';
const WITHDRAWN = 'A session that the model read has been deleted, so its patterns were withdrawn. Review again.';
const FAILED = 'The review failed. Its error was withdrawn, because a session that the model read has been deleted.';
const LATEST_DATE = 8.64e15;

const REVIEWING: JobKind<ReviewRequest, ReviewProgress, StoredReview> = {
  name: 'review',
  doing: 'reviewing patterns',
  initialState: { attemptedAt: null, error: null, refused: false, review: null, sent: [], sentInVain: [] },
  whyNotResumed: () => INTERRUPTED,
};

/** An interrupted or refused review is made up for, but not at once: a server that keeps crashing would keep spending. */
function dueAt({ attemptedAt, error, refused }: StoredReview, everyHours: number, now: number): number {
  if (attemptedAt === null) return now;
  const hours = error === INTERRUPTED || refused ? Math.min(1, everyHours) : everyHours;
  return Math.min(LATEST_DATE, attemptedAt + hours * HOUR);
}

/** An error may quote the model, so it goes into the job's state, from where a deletion withdraws it. */
const carryOutReview =
  (services: Services): CarryOut<ReviewRequest, ReviewProgress, StoredReview> =>
  async (work, run) => {
    const { Reviewer } = await import('./review.ts');
    let sent: string[] = [];
    try {
      const reviewer = await Reviewer.open(services, work, run);
      sent = reviewer.sent;
      const review = await reviewer.run();
      await work.save(({ state }) => Object.assign(state, { review, sent, error: null }));
    } catch (error) {
      const failure = { error: services.models.describeError(error), refused: refusesAll(error), sentInVain: sent };
      if (!work.signal.aborted) await work.save(({ state }) => Object.assign(state, failure));
      return 'The review failed.';
    }
  };

/** Any of the model's words may quote any session that it read, cited or not, so one deletion withdraws them all. */
async function readWithoutDeleted(services: Services, project: string) {
  const job = services.jobs.get(REVIEWING, project);
  const row = await job.row.read();
  const { review, sent, sentInVain } = row.state;
  const deleted = await deletedAmong(services.store, project, [...sent, ...sentInVain]);
  if (deleted.size === 0) return row;
  const isDeleted = (id: string) => deleted.has(id);
  return job.row.change(({ state }) => {
    if (state.sentInVain.some(isDeleted)) Object.assign(state, { error: FAILED, sentInVain: [] });
    if (review && state.review?.finishedAt === review.finishedAt && sent.some(isDeleted))
      Object.assign(state, { review: { ...review, patterns: [], notices: [WITHDRAWN] }, sent: [] });
  });
}

export async function reviewState(services: Services, project: string): Promise<ReviewState> {
  const { patternReview: settings } = await services.store.projects.getSettings(project);
  const job = services.jobs.get(REVIEWING, project);
  // A review is never resumed, so this ends one whose server has gone, and leaves any other alone.
  if (openRun(await job.row.read())?.begun) await job.resume(carryOutReview(services));
  const row = await readWithoutDeleted(services, project);
  const { error, review } = row.state;
  const running = openRun(row)?.progress ?? null;
  const nextAt = settings?.everyHours && !running ? dueAt(row.state, settings.everyHours, services.now()) : null;
  return { settings, running, error: running ? null : error, nextAt: nextAt === null ? null : isoTime(nextAt), review };
}

export function cancelReview(services: Services, project: string): Promise<void> {
  return services.jobs.get(REVIEWING, project).cancel((row) => {
    if (openRun(row)) row.state.error = CANCELLED;
  });
}

/** Resolves once the review is under way. `done` never rejects. With `everyHours`, throws `conflict` unless it is due. */
export async function startReview(
  services: Services,
  project: string,
  { q = '', ...chosen }: Partial<ReviewRequest> = {},
  everyHours?: number,
): Promise<{ done: Promise<void> }> {
  const { patternReview } = await services.store.projects.getSettings(project);
  const model = chosen.model ?? patternReview?.model;
  if (!model)
    throw invalid('No model is set for reviews. Name one, as in "turnreel patterns --model openai:gpt-4o-mini".');
  const { maxUsd } = PatternReview.parse({ model, maxUsd: chosen.maxUsd ?? patternReview?.maxUsd });
  const request = { q, model, maxUsd, maxOutputTokens: chosen.maxOutputTokens ?? patternReview?.maxOutputTokens };
  const { Reviewer } = await import('./review.ts');
  await Reviewer.check(services, project, request);

  const run = { request, progress: { reviewed: 0, total: 0 }, busy: BUSY };
  return services.jobs.get(REVIEWING, project).start(run, carryOutReview(services), (state) => {
    const now = services.now();
    if (everyHours && dueAt(state, everyHours, now) > now) throw new TurnreelError('conflict', BUSY);
    // The error stands until the review ends, so that it is right if this server dies.
    Object.assign(state, { attemptedAt: now, error: INTERRUPTED, refused: false, sentInVain: [] });
  });
}

async function reviewIfDue(services: Services, project: string): Promise<void> {
  const job = services.jobs.get(REVIEWING, project);
  const { settings, running, nextAt } = await reviewState(services, project);
  if (running) return job.resume(carryOutReview(services));
  if (!settings?.everyHours || nextAt === null || Date.parse(nextAt) > services.now()) return;
  try {
    await (await startReview(services, project, {}, settings.everyHours)).done;
  } catch (error) {
    // Another server came first.
    if (error instanceof TurnreelError && error.code === 'conflict') return;
    if (!isInvalid(error)) throw error;
    // Nothing was spent, so it stays due, and runs as soon as the key or price is there.
    await job.row.change(({ state }) => Object.assign(state, { error: error.message }));
  }
}

export const reviewSchedule: Schedule = { name: REVIEWING.doing, everyMs: 30 * SECOND, run: reviewIfDue };
