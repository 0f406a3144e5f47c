import { primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { CustomPrice, FailingScore, Limits, PatternReview } from '../../lib/api/settings.ts';
import { bigint, json } from '../sql/columns.ts';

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
  failedWhen: text(),
  keepWhen: text(),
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
