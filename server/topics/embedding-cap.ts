import { formatCost } from '../../lib/figures.ts';
import { addSpending, spentToday } from '../../lib/jobs.ts';
import { readUsage } from '../../lib/model/usage.ts';
import type { JobKind } from '../jobs/job.ts';
import { CapReached } from '../jobs/spending-cap.ts';
import { splitModelName } from '../models/providers.ts';
import type { Services } from '../services.ts';

const EMBEDDINGS: JobKind<never, never, null> = { name: 'embeddings', doing: 'embedding', initialState: null };

/** For a model with no known price. OpenAI's and Google's cost no more. */
const ASSUMED_USD_PER_TOKEN = 0.2 / 1e6;

/** Adds the most that the texts can cost to the day's spending, which all servers share, or throws `CapReached`. */
export async function payForEmbeddings(services: Services, project: string, name: string, texts: string[]) {
  const { store, now } = services;
  const { prices, embeddingMaxUsd } = await store.projects.getSettings(project);
  const { Pricer } = await import('../../lib/pricing/pricer.ts');
  // No token is shorter than a byte.
  const input = Buffer.byteLength(texts.join(''));
  const known = new Pricer(prices).costOf({ ...splitModelName(name), usage: readUsage({ input }) }, now());
  const usd = known ?? input * ASSUMED_USD_PER_TOKEN;
  await services.jobs.get(EMBEDDINGS, project).row.change((row) => {
    if (spentToday(row.spending, now()) + usd > embeddingMaxUsd)
      throw new CapReached(
        `Embeddings have reached their cap of ${formatCost(embeddingMaxUsd)} a day. Raise the setting embeddingMaxUsd to go on.`,
      );
    row.spending = addSpending(row.spending, usd, now());
  });
}
