/* PostgreSQL's text cannot hold NUL, which users' text can. These two swap it for a pair that sorts the same. */

const NUL = '\x00';
const ESCAPE = '\x01';
const ESCAPED_NUL = `${ESCAPE}\x02`;
const ESCAPED_ESCAPE = `${ESCAPE}\x03`;

export function toStoredText(text: string): string {
  return text.replaceAll(ESCAPE, ESCAPED_ESCAPE).replaceAll(NUL, ESCAPED_NUL);
}

export function fromStoredText(text: string): string {
  return text.includes(ESCAPE) ? text.replaceAll(ESCAPED_NUL, NUL).replaceAll(ESCAPED_ESCAPE, ESCAPE) : text;
}
