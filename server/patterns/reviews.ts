import { randomUUID } from 'node:crypto';
import type { StoredReview } from '../../db/control/patterns.ts';
import type { ReviewState } from '../../lib/api/patterns.ts';
import { PatternReview } from '../../lib/api/settings.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { CANCELLED } from '../../lib/patterns/wording.ts';
import { HOUR, isoTime, SECOND } from '../../lib/units.ts';
import { Lease } from '../jobs/lease.ts';
import { type Job, poll } from '../jobs/repeat.ts';
import { logFailure } from '../log.ts';
import { refusesAll } from '../model-failures.ts';
import type { Services } from '../services.ts';
import type { Reviewer } from './review.ts';
import { reviewRow, withoutDeleted } from './stored.ts';

/* Starts a model's reviews, on demand and on schedule, one at a time among all servers. */

const INTERRUPTED = 'The server stopped during the review. Start it again.';
const LATEST_DATE = 8.64e15;
const POLL_MS = 500;

interface Choice {
  q?: string;
  model?: string;
  maxUsd?: number;
  maxOutputTokens?: number;
}

const takeLease = (services: Services, project: string) => Lease.take(services, `review ${project}`);

const underWay = new WeakMap<Services, Map<string, Promise<void>>>();

/** An interrupted or refused review is made up for, but not at once: a server that keeps crashing would keep spending. */
function dueAt({ attemptedAt, error, refused }: StoredReview, everyHours: number, now: number): number {
  if (attemptedAt === null) return now;
  return Math.min(
    LATEST_DATE,
    attemptedAt + HOUR * (error === INTERRUPTED || refused ? Math.min(1, everyHours) : everyHours),
  );
}

async function load(services: Services, project: string): Promise<StoredReview> {
  const row = reviewRow(services.store, project);
  const stored = await row.read();
  // If the lease of a running review can be had, its server is gone.
  const lease = stored.running ? await takeLease(services, project) : undefined;
  const settled = await lease?.during(() => row.change((latest) => Object.assign(latest, { running: null })));
  return withoutDeleted(services.store, project, settled ?? stored);
}

export async function reviewState(services: Services, project: string): Promise<ReviewState> {
  const { patternReview: settings } = await services.store.projects.getSettings(project);
  const stored = await load(services, project);
  const running = stored.running?.progress ?? null;
  const nextAt = settings?.everyHours && !running ? isoTime(dueAt(stored, settings.everyHours, services.now())) : null;
  return { settings, running, error: running ? null : stored.error, nextAt, review: stored.review };
}

/** The server that is at work on it stops within a second. */
export async function cancelReview(services: Services, project: string): Promise<void> {
  await reviewRow(services.store, project).change((stored) => {
    if (stored.running) Object.assign(stored, { running: null, error: CANCELLED });
  });
  // Until then its lease is taken, and the next review would be refused.
  await underWay.get(services)?.get(project);
}

async function openReviewer(services: Services, project: string, { q = '', ...chosen }: Choice): Promise<Reviewer> {
  const { patternReview } = await services.store.projects.getSettings(project);
  const model = chosen.model ?? patternReview?.model;
  if (!model)
    throw invalid('No model is set for reviews. Name one, as in "turnreel patterns --model openai:gpt-4o-mini".');
  const { maxUsd } = PatternReview.parse({ model, maxUsd: chosen.maxUsd ?? patternReview?.maxUsd });
  const { Reviewer } = await import('./review.ts');
  const maxOutputTokens = chosen.maxOutputTokens ?? patternReview?.maxOutputTokens;
  return Reviewer.open(services, project, { q, model, maxUsd, maxOutputTokens });
}

/** Enters a review as running. The function returned carries it out: a failure becomes the state's `error`. */
async function begin(services: Services, project: string, lease: Lease, choice: Choice): Promise<() => Promise<void>> {
  const cancel = new AbortController();
  const stopping = AbortSignal.any([lease.signal, cancel.signal]);
  const reviewer = await openReviewer({ ...services, stopping }, project, choice);
  const row = reviewRow(services.store, project);
  const running = { id: randomUUID(), progress: reviewer.progress };
  const attemptedAt = services.now();
  await row.change((stored) =>
    Object.assign(stored, { running, attemptedAt, error: INTERRUPTED, refused: false, sentInVain: [] }),
  );
  const enter = (changes: Partial<StoredReview>) =>
    row.change((stored) => (stored.running?.id === running.id ? Object.assign(stored, changes) : cancel.abort()));

  return async () => {
    const stopReporting = poll(POLL_MS, () => enter({ running }).catch(() => {}));
    const ending = await reviewer.run().then(
      (review) => ({ review, sent: reviewer.sent, error: null }),
      (error) =>
        stopping.aborted
          ? {}
          : { error: services.models.describeError(error), refused: refusesAll(error), sentInVain: reviewer.sent },
    );
    await stopReporting();
    await enter({ ...ending, running: null });
  };
}

/** Resolves once the review is under way. `done` never rejects. */
export async function startReview(
  services: Services,
  project: string,
  choice: Choice = {},
): Promise<{ done: Promise<void> }> {
  const lease = await takeLease(services, project);
  if (!lease) throw new TurnreelError('conflict', 'A review is under way. Wait for it to end.');
  const complete = await begin(services, project, lease, choice).catch(async (error) => {
    await lease.release();
    throw error;
  });
  const started = underWay.get(services) ?? new Map();
  const done: Promise<void> = lease
    .during(complete)
    .catch((error) => logFailure(services.log, reviewJob.name, error, project))
    .finally(() => started.get(project) === done && started.delete(project));
  underWay.set(services, started.set(project, done));
  return { done };
}

/** Resolves once the reviews that were asked of this server have given up their leases. */
export async function reviewsAtRest(services: Services): Promise<void> {
  await Promise.all(underWay.get(services)?.values() ?? []);
}

async function reviewIfDue(services: Services, project: string): Promise<void> {
  const isDue = async () => {
    const { nextAt } = await reviewState(services, project);
    return nextAt !== null && Date.parse(nextAt) <= services.now();
  };
  const lease = (await isDue()) ? await takeLease(services, project) : undefined;
  await lease?.during(async () => {
    // Another server may have done it in the meantime.
    if (!(await isDue())) return;
    const complete = await begin(services, project, lease, {}).catch(async (error) => {
      if (!(error instanceof TurnreelError) || error.code !== 'invalid') throw error;
      // Nothing was spent, so it stays due, and runs as soon as the key or price is there.
      await reviewRow(services.store, project).change((stored) => Object.assign(stored, { error: error.message }));
    });
    await complete?.();
  });
}

export const reviewJob: Job = { name: 'reviewing patterns', everyMs: 30 * SECOND, run: reviewIfDue };
