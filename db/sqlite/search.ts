import { and, type SQL, sql } from 'drizzle-orm';
import type { Phrase } from '../../lib/search/words.ts';
import type { SearchIndex } from '../sql/backend.ts';
import type { Db } from '../sql/db.ts';
import { IN_PARTS, sessions } from '../sql/tables.ts';

/* The index has a row for each part of a session. Most have one part, whose rowid is the session's key. */

const KEYS = 2 ** 36;
const rowidOf = (sessionKey: number, part: number) => part * KEYS + sessionKey;
const KEY = sql.raw(`rowid % ${KEYS}`);
const IS_LATER_PART = sql.raw(`rowid >= ${KEYS}`);

/** Past this many matches, a page is filled sooner by asking the index about one session after another. */
const MANY_MATCHES = 100_000;

/** Runs a select of keys, and gives them as a JSON array unless there are over `most`. */
export async function listAsJson(db: Db, keys: SQL, most: number): Promise<string | undefined> {
  const [[size, list] = []] = await db.run(
    sql`with found (found_key) as (${keys} limit ${most + 1}) select count(*), json_group_array(found_key) from found`,
  );
  return Number(size) > most ? undefined : String(list);
}

const removal = () =>
  sql`delete from search where rowid in (select value from json_each(${sql.placeholder('rowids')}))`;

/** As the migration sets it. */
const AUTOMERGE = 16;
const setAutomerge = (segments: number) =>
  sql.raw(`insert into search (search, rank) values ('automerge', ${segments})`);

/** The keys of the sessions with a part that holds all the phrases. */
function inOnePart(phrases: Phrase[]): SQL {
  const quoted = phrases.map(({ words, prefix }) => `"${words.join(' ')}"${prefix ? '*' : ''}`).join(' ');
  return sql`select ${KEY} from search where search match ${quoted}`;
}

/** Whether the session at hand holds a phrase. */
function holds(phrase: Phrase): SQL {
  const all = inOnePart([phrase]);
  // Each look-up of a word's beginning would merge the lists of all such words anew.
  if (phrase.prefix) return sql`+${sessions.key} in (${all})`;
  return sql`(exists (${all} and rowid = ${sessions.key}) or +${sessions.key} in (${all} and ${IS_LATER_PART}))`;
}

export const search: SearchIndex = {
  async add(db, texts) {
    // The index writes out what it has gathered whenever a rowid is lower than the last.
    const inOrder = texts.toSorted((a, b) => a.part - b.part || a.sessionKey - b.sessionKey);
    const rows = inOrder.map(({ sessionKey, part, text }) => [rowidOf(sessionKey, part), text]);
    await db.connection.insert('insert into search (rowid, text)', rows, '');
  },

  async remove(db, removed, { scrubFollows }) {
    const rowids = removed.flatMap(({ key, parts }) => Array.from({ length: parts }, (_, part) => rowidOf(key, part)));
    // Removing sets off merges of megabytes, for which a disk that is being cleaned up has no room.
    if (scrubFollows) await db.run(setAutomerge(0));
    await db.run(removal, { rowids });
    if (scrubFollows) await db.run(setAutomerge(AUTOMERGE));
  },

  async matching(db, phrases, paged) {
    const holdsAll = and(...phrases.map(holds)) ?? sql`true`;
    const acrossParts = sql` union all select ${sessions.key} from ${sessions} indexed by sessions_in_parts where ${IN_PARTS} and ${holdsAll}`;
    const all = sql`${inOnePart(phrases)}${phrases.length > 1 ? acrossParts : undefined}`;
    const list = paged && (await listAsJson(db, all, MANY_MATCHES));
    const keys = paged ? list && sql`select value from json_each(${list})` : all;
    return keys ? { keys, test: sql`+${sessions.key} in (${keys})` } : { test: holdsAll };
  },
};
