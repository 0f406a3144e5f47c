import { fileURLToPath } from 'node:url';
import type Database from 'better-sqlite3';
import { drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { readMigrationFiles } from 'drizzle-orm/migrator';

/** Told how far some work has come, from 0 to 1. */
export type Progress = (done: number) => void;

/** Applies the migrations that are due in one transaction, so a kill leaves the database as it was. */
export function migrateTables(client: Database.Database, onProgress?: Progress): void {
  const config = { migrationsFolder: fileURLToPath(new URL('./migrations', import.meta.url)) };
  const isUsed = Number(client.pragma('user_version', { simple: true })) > 0;
  const applied = isUsed ? client.prepare('select count(*) from __drizzle_migrations').pluck().get() : undefined;
  const due = isUsed
    ? readMigrationFiles(config)
        .slice(Number(applied))
        .flatMap(({ sql }) => sql)
    : [];
  let begun = 0;
  const logQuery = (statement: string) => {
    if (statement === due[begun]) onProgress?.(begun++ / due.length);
  };
  migrate(drizzle({ client, logger: { logQuery } }), config);
}
