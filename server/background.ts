import type { Services } from './http/app-types.ts';
import { repeat } from './jobs.ts';
import { watchingJudges } from './judging/judges.ts';
import { reviewJob } from './patterns/reviews.ts';

/** Resolves once the server is stopping and every job has returned. */
export async function runJobs(services: Services): Promise<void> {
  await Promise.all([watchingJudges, reviewJob].map((job) => repeat(job, services)));
}
