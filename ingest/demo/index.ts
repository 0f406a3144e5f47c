import { play } from './play.ts';
import { Random } from './random.ts';
import { feedbackRecords, turnRecords } from './records.ts';
import { startTime } from './schedule.ts';
import { exportRequest, sessionSpans } from './spans.ts';
import { analystStories } from './stories/analyst.ts';
import { codingStories } from './stories/coding.ts';
import { invoiceStories } from './stories/invoices.ts';
import { migrationStory } from './stories/migration.ts';
import { orderStories } from './stories/orders.ts';
import { policyStories } from './stories/policy.ts';
import { productStories } from './stories/products.ts';
import { researchStories } from './stories/research.ts';
import { returnStories } from './stories/returns.ts';
import { trackingStories } from './stories/tracking.ts';
import { trialStories } from './stories/trials.ts';

export interface DemoRequest {
  path: '/v1/traces' | '/v1/turns' | '/v1/feedback';
  body: string;
}

const MAX_BODY_BYTES = 900_000;

const STORYTELLERS = [
  trackingStories,
  returnStories,
  orderStories,
  productStories,
  invoiceStories,
  codingStories,
  migrationStory,
  trialStories,
  researchStories,
  analystStories,
];

function batches(items: string[]): string[][] {
  const full: string[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const item of items) {
    const size = Buffer.byteLength(item) + 1;
    if (bytes + size > MAX_BODY_BYTES) {
      full.push([]);
      bytes = 0;
    }
    full.at(-1)?.push(item);
    bytes += size;
  }
  return full;
}

function ndjsonRequests(path: DemoRequest['path'], lines: string[]): DemoRequest[] {
  return batches(lines).map((batch) => ({ path, body: `${batch.join('\n')}\n` }));
}

/** A week of made-up agent traffic, as ingest requests. `now` (Unix ms) moves the times; all else follows the seed. */
export function demoRequests(options: { now: number; seed?: number }): { sessions: number; requests: DemoRequest[] } {
  const { now, seed = 1 } = options;
  if (!Number.isFinite(new Date(now).getTime())) throw new RangeError(`now must be Unix milliseconds, not ${now}`);
  const random = new Random(seed);
  // How many draws the schedule takes depends on `now`, so it has a source of its own.
  const scheduleRandom = new Random(random.int(0, 2 ** 31));
  const sessions = STORYTELLERS.flatMap((tell) => tell(random)).map((story) => play(story, random));
  // These have a source of their own, so that a change to them leaves the other stories as they are.
  const deskRandom = new Random(seed + 1);
  sessions.push(...policyStories(deskRandom).map((story) => play(story, deskRandom)));
  const requests: DemoRequest[] = [];

  for (const agent of new Set(sessions.map((session) => session.story.agent))) {
    const own = sessions
      .filter((session) => session.story.agent === agent)
      .map((session) => ({ session, startedAt: startTime(session, Math.floor(now), scheduleRandom) }));
    if (agent.sends === 'turns') {
      const records = own.flatMap(({ session, startedAt }) => turnRecords(session, startedAt));
      requests.push(...ndjsonRequests('/v1/turns', records));
    } else {
      const spans = own.flatMap(({ session, startedAt }) => sessionSpans(session, startedAt, random));
      for (const batch of batches(spans)) requests.push({ path: '/v1/traces', body: exportRequest(agent, batch) });
    }
  }
  requests.push(...ndjsonRequests('/v1/feedback', sessions.flatMap(feedbackRecords)));
  return { sessions: sessions.length, requests };
}
