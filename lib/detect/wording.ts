/* What answers say, as far as patterns can tell. */

export const plainQuotes = (text: string) => text.replaceAll('’', "'");

export function sentencesOf(text: string): string[] {
  return text
    .slice(0, 6000)
    .trim()
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n+/);
}

const DONE_TO =
  '(?!declined|rejected|denied|refused|blocked|delayed|interrupted|stopped)(?:\\w+ed|sent|made|written|put|set)';

export const CLAIMS_SUCCESS = new RegExp(
  [
    '^\\W*(?:done|success|booked|sent|fixed|saved|deployed)\\b',
    '\\b(?:successfully|succeeded|went through|all set|tests? (?:now |all )?pass(?:es|ed)?)\\b',
    `\\b(?:has|have) been ${DONE_TO}\\b`,
    `\\b(?:I|we)(?:'ve| have)? (?!tried|checked|looked|attempted|searched|failed|need|encountered|received)${DONE_TO}\\b`,
    '\\b(?:is|are|was|were) (?:now )?(?:done|complete|completed|confirmed|booked|cancell?ed|fixed|sent|saved|updated|deployed|refunded|created|deleted)\\b',
  ].join('|'),
  'i',
);
