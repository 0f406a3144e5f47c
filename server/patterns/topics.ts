import type { FoundTopics } from '../../lib/api/topics.ts';
import { distinct, sumOf } from '../../lib/collections.ts';
import { describeTopics } from '../../lib/topics/describe.ts';
import type { Traits } from '../../lib/traits.ts';
import type { Services } from '../services.ts';

/** Groups sessions by their first user message, with the project's embedding model unless `offline`. */
export async function findTopics(
  services: Services,
  project: string,
  sessions: Traits[],
  { offline = false } = {},
): Promise<FoundTopics> {
  const prompts = distinct(sessions.map(({ title }) => (title?.trim() ? title : undefined)));
  const model = offline || prompts.length === 0 ? null : (await services.store.getSettings(project)).embeddingModel;
  const { embeddings, warning = null } = model ? await tryEmbedding(services, model, prompts) : {};
  const topics = describeTopics(await services.analyst.run('groupPrompts', prompts, embeddings), sessions);
  return {
    topics,
    sessions: sessions.length,
    ungrouped: sessions.length - sumOf(topics, (topic) => topic.sessions),
    embeddingModel: embeddings ? model : null,
    warning,
  };
}

async function tryEmbedding({ embedder, models }: Services, model: string, prompts: string[]) {
  try {
    return { embeddings: await embedder.embed(model, prompts) };
  } catch (error) {
    return { warning: `Topics were found offline, because ${model} failed: ${models.describeError(error)}` };
  }
}
