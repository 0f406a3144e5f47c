import { and, sql } from 'drizzle-orm';
import { sumOf } from '../../lib/collections.ts';
import { indexedWords, type Phrase } from '../../lib/search/words.ts';
import { clip } from '../../lib/text.ts';
import type { SearchIndex } from '../sql/backend.ts';
import { sessions } from '../sql/tables.ts';

/*
 * Turnreel splits the words itself, because PostgreSQL's parser keeps paths and addresses whole.
 * A tsvector forgets positions past its limits, so a long text is several, which overlap by the longest phrase.
 */

const MAX_POSITION = 16_383;
const MAX_POSITIONS_OF_WORD = 255;
const MAX_VECTOR_LETTERS = 200_000;
const MAX_WORD_LENGTH = 200;
const MAX_PHRASE_WORDS = 32;
const SLOW_TO_SPLIT = 2_000_000;

const shortened = (word: string) => clip(word, MAX_WORD_LENGTH);

function vectorsOf(text: string): string[] {
  const words = indexedWords(text).map(shortened);
  const vectors: string[] = [];
  for (let start = 0, end = 0; end < words.length; start = end - MAX_PHRASE_WORDS + 1) {
    const positions = new Map<string, number[]>();
    let letters = 0;
    for (end = start; end < words.length && end - start < MAX_POSITION && letters < MAX_VECTOR_LETTERS; end++) {
      const word = words[end] as string;
      const known = positions.get(word);
      if (known?.length === MAX_POSITIONS_OF_WORD) break;
      if (known) known.push(end - start + 1);
      else {
        positions.set(word, [end - start + 1]);
        letters += word.length;
      }
    }
    vectors.push(Array.from(positions, ([word, places]) => `${word}:${places}`).join(' '));
  }
  return vectors;
}

/** A phrase longer than the overlap is found by its parts. */
function queriesOf(phrase: Phrase): string[] {
  const words = phrase.words.map(shortened);
  if (phrase.prefix && words.length > 0) words.push(`${words.pop()}:*`);
  const queries: string[] = [];
  for (let at = 0; at < words.length; at += MAX_PHRASE_WORDS)
    queries.push(words.slice(at, at + MAX_PHRASE_WORDS).join(' <-> '));
  return queries;
}

export const search: SearchIndex = {
  async add(db, texts) {
    if (sumOf(texts, ({ text }) => text.length) > SLOW_TO_SPLIT) await db.driver.allowLongPauses?.(db);
    const rows = texts.flatMap(({ sessionKey, text }) => vectorsOf(text).map((words) => [sessionKey, words]));
    await db.connection.insert('insert into search (session_key, words)', rows, '');
  },

  async remove(db, removed) {
    const keys = removed.map(({ key }) => key);
    await db.run(sql`delete from search where session_key = any(${sql.param(keys)})`);
  },

  async matching(_db, phrases) {
    const parts = phrases
      .flatMap(queriesOf)
      .map(
        (query) => sql`exists (select from search where session_key = ${sessions.key} and words @@ ${query}::tsquery)`,
      );
    return { test: and(...parts) ?? sql`false` };
  },
};
