import { z } from 'zod';
import { FINDING_KINDS, OUTCOMES, TIERS } from '../vocabulary.ts';
import { Tokens } from './session.ts';

const figure = z.number().nullable();
export const countsOf = <T extends readonly [string, ...string[]]>(words: T) => z.record(z.enum(words), z.number());

export const Percentiles = z.object({ p50: figure, p95: figure, p99: figure });

export const Stats = z
  .object({
    sessions: z.number(),
    failed: z.number().describe("Those that match the project's failedWhen"),
    outcomes: countsOf(OUTCOMES),
    findings: countsOf(FINDING_KINDS),
    tokens: Tokens,
    costUsd: figure.describe('Null when no call is priced'),
    costPartial: z.boolean(),
    tokensPartial: z.boolean().describe('Some calls reported no usage'),
    latencyMs: Percentiles.describe('Exact up to 5,000 sessions, and within 1% beyond'),
    spentInRange: z
      .object({ costUsd: z.number(), tokens: z.number() })
      .optional()
      .describe("Present when the query has active: terms; the other figures count each session's whole life"),
    senderSampled: z
      .object({
        sessions: z.number(),
        estimatedTotal: z.number().describe('All matching sessions, with those that senders left out'),
      })
      .optional()
      .describe('Present when senders sampled before sending; the other figures count only what arrived'),
    notice: z.string().optional(),
  })
  .meta({ id: 'Stats' });
export type Stats = z.infer<typeof Stats>;

export const Histogram = z
  .object({
    bucketMs: z.number(),
    buckets: z
      .array(
        z.object({
          start: z.string(),
          end: z.string(),
          folded: z.boolean().describe('It stands for a long pause, and is empty'),
          sessions: z.number(),
          outcomes: countsOf(OUTCOMES),
        }),
      )
      .describe('From the first matching session to the last, empty ones included. Each ends where the next starts'),
  })
  .meta({ id: 'Histogram' });
export type Histogram = z.infer<typeof Histogram>;

export const Status = z
  .object({
    version: z.string(),
    backlog: z.number().describe('0 when every acknowledged event shows in lists, totals and search'),
    revision: z.number().describe('Changes whenever a session does'),
    sessions: z.number(),
    demoSessions: z.number(),
    unlisted: z.number().describe('Traces and feedback that are no session, or not yet'),
    tiers: countsOf(TIERS),
  })
  .meta({ id: 'Status' });
export type Status = z.infer<typeof Status>;

export const MaintenanceReport = z
  .object({
    kept: z.number(),
    dropped: z.number(),
    archived: z.number(),
    deleted: z.number(),
    problems: z.array(z.string()).describe('What could not be done'),
  })
  .meta({ id: 'MaintenanceReport' });
export type MaintenanceReport = z.infer<typeof MaintenanceReport>;
