import { createHash } from 'node:crypto';
import type { CustomPrice, Judge } from '../../lib/api/settings.ts';
import type { JudgeProgress, JudgeRequest, JudgeState } from '../../lib/judges/job.ts';
import type { JobKind } from '../jobs/job.ts';
import type { Work } from '../jobs/work.ts';
import type { Services } from '../services.ts';

export type JudgeWork = Work<JudgeRequest, JudgeProgress, JudgeState>;

export const JUDGING: JobKind<JudgeRequest, JudgeProgress, JudgeState> = {
  name: 'judge',
  doing: 'judging',
  initialState: { errors: [], blocked: null },
  // Nothing tells which sessions were already scored again, so they would be paid for twice.
  whyNotResumed: ({ again }) =>
    again ? 'The server stopped during this run. Run it again: what was scored is not paid for twice.' : undefined,
};

export const judgeJob = (services: Services, project: string, name: string) =>
  services.jobs.get(JUDGING, project, name);

/** Changes with any setting that could cure a failure. Prices count, since they also hold the model's context window. */
export const settingsHash = (judge: Judge, prices: CustomPrice[]) =>
  createHash('sha256')
    .update(JSON.stringify([judge, prices]))
    .digest('base64');

export const blockedUnder = ({ blocked }: JudgeState, settings: string) =>
  blocked?.settings === settings ? blocked : null;
