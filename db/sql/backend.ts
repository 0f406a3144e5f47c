import type { Column, Placeholder, Query, SQL } from 'drizzle-orm';
import { TurnreelError } from '../../lib/errors.ts';
import type { Phrase } from '../../lib/search/words.ts';
import type { Db } from './db.ts';

/* All that differs between SQLite and PostgreSQL. The rest of db/ is written once, against this. */

export interface Statement {
  text: string;
  params: unknown[];
}

export interface Connection {
  query(statement: Statement): Promise<unknown[][]>;
  /** `head` names the table and columns, and `tail` follows the values. */
  insert(head: string, rows: unknown[][], tail: string): Promise<unknown[][]>;
}

/** A condition on `sessions` and, if an index can list the sessions that meet it, a select of their keys. */
export interface Condition {
  test: SQL;
  keys?: SQL;
  /** The test, as a range of the index that orders the result. */
  bound?: SQL;
}

/** The text that is new in one of a session's parts, numbered from 0. */
export interface IndexedPart {
  sessionKey: number;
  part: number;
  text: string;
}

export interface SearchIndex {
  add(db: Db, texts: IndexedPart[]): Promise<void>;
  /** With `scrubFollows`, it leaves all tidying of the index to `Backend.scrub`. */
  remove(db: Db, sessions: { key: number; parts: number }[], options: { scrubFollows: boolean }): Promise<void>;
  /** Sessions with all the phrases, each in any of their parts. With `paged`, only the first few matches are wanted. */
  matching(db: Db, phrases: Phrase[], paged: boolean): Promise<Condition>;
}

export interface Driver {
  render(statement: SQL): Query;
  /** In an insert, stands for the key that the database is to choose. */
  newKey: SQL;
  /** What follows a select to lock its rows. */
  locking: { wait: string; skip: string };
  /** Locks these names until the transaction ends. Several servers can hold a `shared` lock at once. */
  claim(db: Db, names: string[], mode?: 'shared'): Promise<unknown>;
  /** What an index holds of a text that users chose, which may be long. */
  indexed(column: Column): Column | SQL;
  /** Equality on such a text, in a form that uses the index. */
  same(column: Column | SQL, text: string | Placeholder | SQL): SQL;
  among(column: Column, values: readonly (string | number)[] | Placeholder): SQL;
  search: SearchIndex;
  /** Lets this transaction pause for long between its statements. */
  allowLongPauses?(db: Db): Promise<unknown>;
  /** The column, in a form that keeps a planner without statistics from using an index for it. */
  unindexed(column: Column): Column | SQL;
  hints?: PlannerHints;
}

/** What `planFor` needs to make SQLite, whose planner has no statistics, use the right index. */
export interface PlannerHints {
  /** Runs a select of keys; undefined if there are over `most`. */
  list(db: Db, keys: SQL, most: number): Promise<number[] | undefined>;
  /**
   * A condition that holds for these sessions and a few others, as a Bloom filter does. It tests the key alone,
   * without reading the row.
   */
  keyFilter(keys: number[]): SQL;
}

/** Runs one short piece of work with no other in between. Building goes on between pieces. */
export type Exclusively = <T>(work: () => T | Promise<T>) => Promise<T>;

/** The `owner` migrates the database and, on SQLite, locks its folder. It must open before the others. */
export type Access = 'owner' | 'write' | 'read';

export interface Backend {
  /** For single reads. */
  db: Db;
  /**
   * Resolves once its writes are synced. It is run again if it clashes with another server's, so it must do nothing
   * else.
   */
  transaction<T>(work: (db: Db) => Promise<T>): Promise<T>;
  /** For several reads that must see the same state. */
  snapshot<T>(work: (db: Db) => Promise<T>): Promise<T>;
  now(): number;
  /** Whether other servers may be writing too. */
  shared: boolean;
  databaseBytes(): Promise<number>;
  /** Whether it still awaits a migration, as one opened for reading may. */
  isOutdated(): Promise<boolean>;
  /** What the database's own check of its pages and indexes finds. */
  structuralFaults(): Promise<string[]>;
  /** Takes deleted text out of the search index and the tables. */
  scrub(exclusively: Exclusively): Promise<void>;
  /** Gives free space back to the file system. False if a long read stood in the way. */
  shrink(exclusively: Exclusively): Promise<boolean>;
  close(): Promise<void>;
}

/** The database cannot work for now, whatever is asked of it: it is down, or its disk is full. */
export class Outage extends TurnreelError {
  constructor(message: string) {
    super('unavailable', message);
  }
}

/** Another server has changed what some work was based on. The work is dropped, and can be done again. */
export class Conflict extends TurnreelError {
  constructor() {
    super('unavailable', 'Another server changed the same session at the same moment. Try again.');
  }
}

/** Raised by each migration that older versions could misread. Both backends store it. */
export const FORMAT_VERSION = 3;

export function refuseNewerFormat(version: number, place: string): void {
  if (version <= FORMAT_VERSION) return;
  throw new TurnreelError(
    'conflict',
    `A newer Turnreel wrote ${place} (format ${version}, and this one reads up to ${FORMAT_VERSION}). Upgrade Turnreel, or choose another store.`,
  );
}
