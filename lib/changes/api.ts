import { z } from 'zod';

const figure = z.number().nullable();

export const Side = z.object({
  sessions: z.number(),
  failed: z.number(),
  compared: z.number().describe('How many of them the means and differences rest on'),
  costPerSession: figure,
  meanLatencyMs: figure,
  turnsPerSession: figure,
  tokensPerSession: figure,
});
export type Side = z.infer<typeof Side>;

export const Difference = z
  .object({
    kind: z.enum([
      'failed',
      'tool',
      'failedTool',
      'finding',
      'feedback',
      'score',
      'cost',
      'latency',
      'turns',
      'tokens',
    ]),
    key: z.string().nullable().describe('The tool, finding, kind of rating or score'),
    a: z.number().describe('A share of sessions from 0 to 1; for a score, cost, latency, turns or tokens a mean'),
    b: z.number(),
    pValue: z.number().describe('Adjusted for the number of tests'),
  })
  .meta({ id: 'Difference' });
export type Difference = z.infer<typeof Difference>;

const Diff = z.object({ removed: z.array(z.string()), added: z.array(z.string()) });

export const SetupDiff = z.object({
  prompt: Diff.describe('The lines that nearly every session of one side has, and the other side lacks'),
  tools: Diff.extend({ changed: z.array(z.string()).describe('Those whose description or schema differs') }),
  models: Diff,
  versions: Diff,
});
export type SetupDiff = z.infer<typeof SetupDiff>;

export const SetComparison = SetupDiff.extend({
  a: Side,
  b: Side,
  differences: z.array(Difference).describe('Only what chance does not explain, strongest evidence first'),
  notice: z.string().optional(),
}).meta({ id: 'SetComparison' });
export type SetComparison = z.infer<typeof SetComparison>;

export const SetupChange = SetupDiff.extend({
  agent: z.string().nullable(),
  environment: z.string().nullable().describe('Where it changed, if the agent runs in several'),
  at: z.string().describe('When the first session with the new set-up began'),
  a: z.string().describe('A query for the sessions of the old set-up'),
  b: z.string().describe('A query for those of the new one'),
  sentence: z.string(),
  sides: z
    .object({ a: Side, b: Side })
    .describe('The sessions compared: all, or in a large project those nearest the change'),
  differences: z.array(Difference),
}).meta({ id: 'SetupChange' });
export type SetupChange = z.infer<typeof SetupChange>;

export const SetupChanges = z.object({
  changes: z.array(SetupChange).describe('Newest first'),
  more: z.boolean().describe('There are older changes than the limit allows'),
});
export type SetupChanges = z.infer<typeof SetupChanges>;
