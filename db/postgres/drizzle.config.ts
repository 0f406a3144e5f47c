import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'postgresql',
  casing: 'snake_case',
  schema: './db/postgres/schema.ts',
  out: './db/postgres/pg-migrations',
});
