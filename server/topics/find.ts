import { distinct, sumOf } from '../../lib/collections.ts';
import type { FoundTopics } from '../../lib/topics/api.ts';
import { describeTopics } from '../../lib/topics/describe.ts';
import type { Traits } from '../../lib/traits.ts';
import { CapReached } from '../jobs/spending-cap.ts';
import type { Services } from '../services.ts';
import { payForEmbeddings } from './embedding-cap.ts';

/** Groups sessions by their first user message, with the project's embedding model unless `offline`. */
export async function findTopics(
  services: Services,
  project: string,
  sessions: Traits[],
  { offline = false } = {},
): Promise<FoundTopics> {
  const prompts = distinct(sessions.map(({ title }) => (title?.trim() ? title : undefined)));
  const model =
    offline || prompts.length === 0 ? null : (await services.store.projects.getSettings(project)).embeddingModel;
  const { embeddings, warning = null } = model ? await tryEmbedding(services, project, model, prompts) : {};
  const topics = describeTopics(await services.analysis.run('groupPrompts', prompts, embeddings), sessions);
  return {
    topics,
    sessions: sessions.length,
    ungrouped: sessions.length - sumOf(topics, (topic) => topic.sessions),
    embeddingModel: embeddings ? model : null,
    warning,
  };
}

async function tryEmbedding(services: Services, project: string, model: string, prompts: string[]) {
  const { embedder, models } = services;
  try {
    return {
      embeddings: await embedder.embed(model, prompts, (texts) => payForEmbeddings(services, project, model, texts)),
    };
  } catch (error) {
    if (error instanceof CapReached) return { warning: `Topics were found offline. ${error.message}` };
    return { warning: `Topics were found offline, because ${model} failed: ${models.describeError(error)}` };
  }
}
