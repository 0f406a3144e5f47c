import { is } from 'drizzle-orm';
import { SQLiteTable } from 'drizzle-orm/sqlite-core';
import * as schema from './tables.ts';

/** Every table but the search index, which each database makes in its own way. */
export const ALL_TABLES = Object.values<unknown>(schema).filter((value) => is(value, SQLiteTable));
