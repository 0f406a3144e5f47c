import { indexable } from '../../lib/session/search-text.ts';
import type { Condition } from '../sql/backend.ts';
import type { Context } from '../sql/context.ts';

/** The sessions that hold all these words and phrases. With `paged`, only the first few are wanted. */
export function holdingText({ db }: Context, _project: string, texts: string[], paged: boolean): Promise<Condition> {
  // A * matches word beginnings only when it follows a word.
  const phrases = texts.map(
    (text) => indexable(text).replaceAll('*', ' ') + (/[\p{L}\p{N}]\*$/u.test(text) ? '*' : ''),
  );
  return db.dialect.search.matching(db, phrases, paged);
}
