import { primaryKey, real, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type { Message } from '../../lib/alerts.ts';
import type { AlertRule } from '../../lib/api/alerts.ts';
import type { JudgeRun } from '../../lib/api/judges.ts';
import type { Review, ReviewState } from '../../lib/api/patterns.ts';
import type { CustomPrice, FailingScore, Limits, PatternReview } from '../../lib/api/settings.ts';
import type { Ledger } from '../../lib/judging/ledger.ts';
import { bigint, double, flag, generatedKey } from '../sql/columns.ts';

const json = <T>() => text({ mode: 'json' }).$type<T>();

/** Rises with each write. A server saves a row only at the version that it read, so that it undoes no other's change. */
const version = () => bigint().notNull();

/** A setting that is null has its default. */
export const projects = sqliteTable('projects', {
  name: text().primaryKey(),
  /** Names the state of the project's settings and judges. Null until one of them is set. */
  settingsVersion: text(),
  receivedBytes: bigint().notNull().default(0),
  prices: json<CustomPrice[]>(),
  limits: json<Limits>(),
  failingScores: json<FailingScore[]>(),
  patternReview: json<PatternReview>(),
  embeddingModel: text(),
  embeddingMaxUsd: real(),
});

export const judges = sqliteTable(
  'judges',
  {
    project: text().notNull(),
    position: bigint().notNull(),
    name: text().notNull(),
    rubric: text().notNull(),
    model: text().notNull(),
    passScore: real().notNull(),
    maxUsd: real().notNull(),
    maxOutputTokens: bigint(),
    watch: text(),
  },
  (t) => [primaryKey({ columns: [t.project, t.position] })],
);

/** A judge's work. The row outlives its judge, so that adding that again does not lift the day's cap. */
export const judgeStates = sqliteTable(
  'judge_states',
  {
    project: text().notNull(),
    judge: text().notNull(),
    version: version(),
    run: json<JudgeRun>(),
    /** What any server needs to carry out `run`. `failing` is the query that the run's count of failures goes by. */
    demand: json<{ id: string; limit: number; again: boolean; begun: boolean; failing?: string }>(),
    /** When this rises, whoever is at work stops. */
    cancellations: bigint().notNull(),
    /** What holds up watching, as long as the settings stay the same. */
    hitch: json<{ message: string; settings: string; since?: number; until: number }>(),
    spending: json<Ledger['spending']>().notNull(),
    errors: json<Ledger['errors']>().notNull(),
  },
  (t) => [primaryKey({ columns: [t.project, t.judge] })],
);

export const alerts = sqliteTable(
  'alerts',
  {
    key: generatedKey(),
    project: text().notNull(),
    name: text().notNull(),
    version: version(),
    rule: json<AlertRule>().notNull(),
    /** A secret, which no reply may show. */
    webhookUrl: text().notNull(),
    firingSince: double(),
    check: json<{ at: number; value: number | null; problem: string | null }>(),
    /** Oldest first. A message enters in the same write as the change of state that it tells of. */
    outbox: json<(Message & { madeAt: number })[]>().notNull(),
    delivery: json<{ at: number; error: string | null; failures: number; retryAt: number }>(),
  },
  (t) => [uniqueIndex('alerts_by_name').on(t.project, t.name)],
);

/** A model's latest review of a project's patterns, and the latest attempt at one. */
export const reviews = sqliteTable('reviews', {
  project: text().primaryKey(),
  version: version(),
  attemptedAt: double(),
  error: text(),
  /** The error is a bad key, no credit or the like, which costs nothing to meet again. */
  refused: flag(),
  running: json<{ id: string; progress: NonNullable<ReviewState['running']> }>(),
  review: json<Review>(),
  /** The sessions that the model was sent. */
  sent: json<string[]>().notNull(),
  /** The same for the attempt that failed, whose error may quote the model's reply. */
  sentInVain: json<string[]>().notNull(),
});

/** What embeddings cost on the latest day, in UTC, that had any. */
export const embeddingSpending = sqliteTable('embedding_spending', {
  project: text().primaryKey(),
  day: text().notNull(),
  usd: real().notNull(),
});

/** The sessions still to be rebuilt: those that match `query`, from `cursor` on. A job that begins again has a new key. */
export const reindexJobs = sqliteTable('reindex_jobs', {
  key: generatedKey(),
  project: text().notNull(),
  query: text().notNull(),
  cursor: text(),
});
