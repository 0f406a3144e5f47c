import { isDeepStrictEqual } from 'node:util';
import type { Summary } from '../../lib/api/session.ts';
import type { Judge } from '../../lib/api/settings.ts';
import { isInvalid } from '../../lib/errors.ts';
import { errorOf, type JudgeState, mayRetry, WATCHED_SESSIONS } from '../../lib/judges/job.ts';
import { sourceOf } from '../../lib/judges/source.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import { CapReached } from '../jobs/spending-cap.ts';
import { refusesAll } from '../models/failures.ts';
import { narrowed, readTraits } from '../read-sessions.ts';
import type { Services } from '../services.ts';
import { blockedUnder, judgeJob } from './job.ts';
import { type Result, scoreSessions } from './scoring.ts';

/** A round of watching is short, so that changed settings and other servers get their turn. */
const ROUND_SIZE = 100;
const PAUSE_AFTER_FAILURE_MS = 5 * MINUTE;
/** A refusal costs nothing, and the account may be mended at any moment. */
const PAUSE_AFTER_REFUSAL_MS = 30 * SECOND;
/** Time alone can make a session match, or its retry due, so an unchanged store is still read this often. */
const LONGEST_IDLE_MS = MINUTE;

/** Scores the sessions that match a judge's `watch` as they finish. What it holds in memory only saves reading. */
export class Watcher {
  private readonly openedAt: number;
  /** The watched sessions that need nothing more. */
  private settled = new Set<string>();
  /** The state of the store and the settings when there was last nothing to do. */
  private idle?: { revision: number; settings: string; until: number };

  constructor(
    private readonly services: Services,
    private readonly project: string,
  ) {
    this.openedAt = services.now();
  }

  /** `settings` is the judge's `settingsHash`. */
  async watchOneRound(judge: Judge, query: string, settings: string, state: JudgeState): Promise<void> {
    const { services, project } = this;
    const { store, now } = services;
    const job = judgeJob(services, project, judge.name);
    const known = this.idle?.settings === settings && now() < this.idle.until ? this.idle.revision : null;
    const changes = await store.sessions.changesSince(project, known);
    if (!changes || this.isPaused(state, settings)) return;

    const idle = { revision: changes.revision, settings, until: now() + LONGEST_IDLE_MS };
    const keyOf = (session: Summary) => `${session.id}\n${sourceOf(judge, session)}`;
    const dueOf = (sessions: Summary[], latest: JudgeState) =>
      sessions
        .filter((session) => !this.settled.has(keyOf(session)))
        .filter((session) => mayRetry(errorOf(latest, session.id, sourceOf(judge, session)), settings, now()))
        .slice(0, ROUND_SIZE);
    const setBlocked = async (error?: unknown) => {
      const blocked = error ? this.blockFor(error, settings) : null;
      if (blocked?.until === 0) this.idle = idle;
      await job.row.change((row) => Object.assign(row.state, { blocked }));
    };

    const sessions = await this.finishedMatches(query).catch((error) => {
      if (isInvalid(error)) return setBlocked(error);
      throw error;
    });
    if (!sessions) return;
    this.settled = new Set(sessions.map(keyOf).filter((key) => this.settled.has(key)));
    if (dueOf(sessions, state).length === 0) {
      this.idle = idle;
      if (state.blocked) await setBlocked();
      return;
    }
    await job.unlessTaken(async (work) => {
      // Another server may have changed the judge or its job just before the lease was taken.
      const isSame = (await store.projects.getSettings(project)).judges.some((own) => isDeepStrictEqual(own, judge));
      if (!isSame || work.isRunWaiting || this.isPaused(work.row.state, settings)) return;
      const onResult = (result: Result, session: Summary) => result !== 'error' && this.settled.add(keyOf(session));
      const request = { project, judge, sessions: dueOf(sessions, work.row.state), onResult };
      await scoreSessions(services, work, request).then(() => setBlocked(), setBlocked);
    });
  }

  private isPaused(state: JudgeState, settings: string): boolean {
    const { since = 0, until = 0 } = blockedUnder(state, settings) ?? {};
    // A server that started after the failure may have a new key.
    return this.services.now() < until && since >= this.openedAt;
  }

  private blockFor(error: unknown, settings: string): JudgeState['blocked'] {
    const { models, now } = this.services;
    const message = models.describeError(error);
    // The cap, a missing price or a bad query cost nothing to meet again, so they need no pause.
    if (error instanceof CapReached || isInvalid(error)) return { message, settings, until: 0 };
    const pauseMs = refusesAll(error) ? Math.max(PAUSE_AFTER_REFUSAL_MS, error.retryAfterMs) : PAUSE_AFTER_FAILURE_MS;
    return { message, settings, since: now(), until: now() + pauseMs };
  }

  private async finishedMatches(query: string): Promise<Summary[]> {
    const finished = narrowed(query, '-outcome:running -outcome:paused -tier:dropped');
    return (await readTraits(this.services.store, this.project, finished, WATCHED_SESSIONS)).sessions;
  }
}
