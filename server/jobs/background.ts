import { alertingJob } from '../alerts/job.ts';
import { judgesAtRest, judgingJob } from '../judging/judges.ts';
import { reviewJob, reviewsAtRest } from '../patterns/reviews.ts';
import type { Services } from '../services.ts';
import { repeat } from './repeat.ts';

/** Resolves once the server is stopping, every job has returned and its leases are released. */
export async function runJobs(services: Services): Promise<void> {
  await Promise.all([judgingJob, reviewJob, alertingJob].map((job) => repeat(job, services)));
  await Promise.all([judgesAtRest(services), reviewsAtRest(services)]);
}
