import { quoted } from '../../lib/query/fields.ts';
import { QueryError } from '../../lib/query/mistakes.ts';
import { fieldTerms, leavesOf, parseQuery, queryError } from '../../lib/query/parse.ts';
import { QUOTED } from '../../lib/query/syntax.ts';

/* Other queries that a text may have been meant as. */

const MOST_MISTAKES = 10;
const PIECE = new RegExp(String.raw`(?:${QUOTED}|\S)+`, 'g');

/** The query with its mistakes mended, if it has some and all of them can be. */
export function mendedQuery(text: string): string | undefined {
  let mended: string | undefined = text;
  for (let mistakes = 0; mended !== undefined && mistakes <= MOST_MISTAKES; mistakes++) {
    try {
      parseQuery(mended);
      return mistakes > 0 ? mended : undefined;
    } catch (error) {
      mended = error instanceof QueryError ? error.mended : undefined;
    }
  }
  return undefined;
}

/** A value with a colon of its own, as in `user:42:cart`, is more likely a pasted id. */
function isFilter(piece: string): boolean {
  const bare = piece.replace(/^[(-]+|\)+$/g, '');
  if (/^(AND|OR|NOT)$/.test(bare)) return true;
  if (queryError(bare)) return false;
  const [term] = fieldTerms(parseQuery(bare));
  return term !== undefined && !(term.operand.type === 'text' && /^[^"]*:[^"]*:/.test(bare));
}

/** The text as one phrase, with any filters before and after it left as they are. Undefined if it reads so already. */
export function phraseQuery(text: string): string | undefined {
  const pieces = [...text.matchAll(PIECE)].filter(([piece]) => !isFilter(piece));
  const start = pieces[0]?.index;
  const last = pieces.at(-1);
  if (start === undefined || !last) return undefined;
  const end = last.index + last[0].length;
  const words = text.slice(start, end);
  if (!queryError(text)) {
    if (queryError(words)) return undefined;
    const query = parseQuery(words);
    const isDeliberate =
      /\b(AND|OR)\b/.test(words) || leavesOf(query).every((term) => /["“]/.test(words.charAt(term.start)));
    if (query.type === 'text' || isDeliberate) return undefined;
  }
  return [text.slice(0, start) + quoted(words) + text.slice(end), quoted(text)].find((q) => !queryError(q));
}
