import { z } from 'zod';

export const Topic = z
  .object({
    label: z.string().describe('The words that set its requests apart'),
    sessions: z.number(),
    sessionIds: z.array(z.string()).describe('Those that failed first, then newest first'),
    succeeded: z.number(),
    finished: z.number().describe('Sessions that succeeded or failed'),
    successRate: z.number().nullable().describe('Succeeded over finished; null when none has finished'),
    unmet: z.boolean().describe('Whether it clearly succeeds less often than the other sessions'),
    examples: z.array(z.object({ sessionId: z.string(), text: z.string() })).describe('Typical requests'),
  })
  .meta({ id: 'Topic' });
export type Topic = z.infer<typeof Topic>;

export const FoundTopics = z.object({
  topics: z.array(Topic).describe('Largest first'),
  sessions: z.number().describe('How many sessions were read'),
  ungrouped: z.number().describe('Sessions in no topic: they have no user message, or none like it'),
  embeddingModel: z.string().nullable().describe('The model that was used; null when found offline'),
  warning: z.string().nullable().describe('Why the configured embedding model was not used'),
});
export type FoundTopics = z.infer<typeof FoundTopics>;

export const Topics = FoundTopics.extend({
  capped: z.boolean().describe('Whether older sessions match too and were left out'),
});
export type Topics = z.infer<typeof Topics>;
