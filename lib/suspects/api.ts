import { z } from 'zod';
import { ModelName, OutputLimit } from '../api/settings.ts';

export const SuspectAgreement = z.object({
  marked: z.number().describe('Failed sessions in which a person marked the cause'),
  first: z.number().describe('Those whose first suspect, marks aside, is the marked turn'),
  amongThree: z.number().describe('Those in which any of the three suspects is'),
});
export type SuspectAgreement = z.infer<typeof SuspectAgreement>;

export const ExplainRequest = z.strictObject({
  model: ModelName,
  maxUsd: z.number().positive().default(0.25).describe('The most that the call may cost'),
  maxOutputTokens: OutputLimit.optional(),
});
export type ExplainRequest = z.infer<typeof ExplainRequest>;

export const Explanation = z
  .object({
    model: z.string(),
    explanation: z.string().describe("The model's opinion, which may be wrong"),
    turns: z.array(z.number()).describe('The turns that it cites, the likeliest cause first'),
    costUsd: z.number(),
  })
  .meta({ id: 'Explanation' });
export type Explanation = z.infer<typeof Explanation>;
