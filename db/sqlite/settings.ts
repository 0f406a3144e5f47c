import { eq, sql } from 'drizzle-orm';
import type { Db } from './connection.ts';
import { settings } from './schema.ts';

type Name =
  | 'salt'
  | 'instance'
  | 'keys'
  | 'revision'
  | 'deletedAtRevision'
  | 'purgedAtRevision'
  | `project ${string}`
  | `received ${string}`
  | `document ${string}`;

export class Settings {
  private readonly select;
  private readonly db: Db;

  constructor(db: Db) {
    this.db = db;
    this.select = db
      .select()
      .from(settings)
      .where(eq(settings.name, sql.placeholder('name')))
      .prepare();
  }

  get(name: Name): string | undefined {
    return this.select.get({ name })?.value;
  }

  set(name: Name, value: string): void {
    this.db
      .insert(settings)
      .values({ name, value })
      .onConflictDoUpdate({ target: settings.name, set: { value } })
      .run();
  }

  /** Rises with every transaction that changes a session. */
  get revision(): number {
    return Number(this.get('revision') ?? 0);
  }
}
