import { is } from 'drizzle-orm';
import { SQLiteTable } from 'drizzle-orm/sqlite-core';
import * as schema from './schema.ts';

export const ALL_TABLES = Object.values<unknown>(schema).filter((value) => is(value, SQLiteTable));
