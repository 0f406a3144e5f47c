import type { CustomPrice, Judge } from '../../lib/api/settings.ts';
import { openRun } from '../../lib/jobs.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import type { Schedule } from '../jobs/schedule.ts';
import { deletedAmong } from '../read-sessions.ts';
import type { Services } from '../services.ts';
import { JUDGING, judgeJob, settingsHash } from './job.ts';
import { carryOutRun } from './runs.ts';
import { Watcher } from './watcher.ts';

const CHECK_ERRORS_EVERY_MS = MINUTE;

/** What this server remembers of a judge between two runs of the schedule. */
const memories = new WeakMap<object, { watcher: Watcher; checkErrorsAt: number }>();

/** Takes up a run that no server is at work on, or else watches for one round. */
async function findWork(services: Services, project: string, judge: Judge, prices: CustomPrice[]): Promise<void> {
  const { store, now } = services;
  const job = judgeJob(services, project, judge.name);
  const memory = memories.get(job) ?? { watcher: new Watcher(services, project), checkErrorsAt: 0 };
  memories.set(job, memory);

  let row = await job.row.read();
  // An error may quote what the model said of its session, so it must go when the session is deleted.
  if (row.state.errors.length > 0 && now() >= memory.checkErrorsAt) {
    memory.checkErrorsAt = now() + CHECK_ERRORS_EVERY_MS;
    const named = row.state.errors.map(({ sessionId }) => sessionId);
    const deleted = await deletedAmong(store, project, named);
    row = await job.row.change(({ state }) => {
      state.errors = state.errors.filter(({ sessionId }) => !deleted.has(sessionId));
    });
  }
  if (openRun(row)) await job.resume(carryOutRun(services, project, judge.name));
  else if (judge.watch !== null)
    await memory.watcher.watchOneRound(judge, judge.watch, settingsHash(judge, prices), row.state);
}

export const judgeSchedule: Schedule = {
  name: JUDGING.doing,
  everyMs: 5 * SECOND,
  async run(services, project) {
    const { judges, prices } = await services.store.projects.getSettings(project);
    for (const judge of judges) {
      const job = judgeJob(services, project, judge.name);
      // It is not awaited, so that a slow judge holds up no other.
      if (!job.isBusy) job.inBackground(() => findWork(services, project, judge, prices));
    }
  },
};
