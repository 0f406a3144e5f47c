import { primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { JobRow } from '../../lib/jobs.ts';
import { bigint, double, generatedKey, json, version } from '../sql/columns.ts';

/** The sessions still to be rebuilt: those that match `query`, from `cursor` on. A job that begins again has a new key. */
export const reindexJobs = sqliteTable('reindex_jobs', {
  key: generatedKey(),
  project: text().notNull(),
  query: text().notNull(),
  cursor: text(),
});

/** Who does a job that only one server may do, and until when. */
export const leases = sqliteTable('leases', {
  name: text().primaryKey(),
  holder: text().notNull(),
  endsAt: double().notNull(),
});

/** `JobRow` explains the columns. A row outlives its judge, so that adding the judge again does not lift the day's cap. */
export const jobs = sqliteTable(
  'jobs',
  {
    project: text().notNull(),
    kind: text().notNull(),
    name: text().notNull(),
    version: version(),
    run: json<NonNullable<JobRow['run']>>(),
    cancellations: bigint().notNull(),
    spending: json<NonNullable<JobRow['spending']>>(),
    state: json<JobRow['state']>(),
  },
  (t) => [primaryKey({ columns: [t.project, t.kind, t.name] })],
);
