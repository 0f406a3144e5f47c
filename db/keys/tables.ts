import { sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { ROLES } from '../../lib/vocabulary.ts';
import { double } from '../sql/columns.ts';

export const keys = sqliteTable('keys', {
  id: text().primaryKey(),
  project: text().notNull(),
  role: text({ enum: ROLES }).notNull(),
  name: text(),
  hash: text().notNull(),
  createdAt: double().notNull(),
  revokedAt: double(),
});
