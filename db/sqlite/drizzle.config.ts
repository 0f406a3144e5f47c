import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  casing: 'snake_case',
  schema: './db/sql/tables.ts',
  out: './db/sqlite/migrations',
});
