import { clip, excerpt } from './text.ts';

/** Colour codes, and those that tools send with them to clear a line or reset the character set. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the codes open with ESC
const COLOUR_CODES = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;

export const withoutColours = (text: string) => text.replace(COLOUR_CODES, '');

/** Room for saying what was left out. */
const NOTICE_LENGTH = 50;

/** Keeps `head` and `tail` characters of a text, and says how many lay between. */
export function withoutMiddle(text: string, head: number, tail: number): string {
  const start = clip(text, head);
  const end = text.slice(text.length - tail).replace(/^[\udc00-\udfff]/, '');
  return `${start}\n[… ${(text.length - start.length - end.length).toLocaleString('en-US')} characters left out …]\n${end}`;
}

/** Keeps both ends of a long text: a log or a stack trace often ends with its point. */
export function bothEnds(text: string, length: number): string {
  const half = Math.floor((length - NOTICE_LENGTH) / 2);
  return text.length <= length ? text : withoutMiddle(text, half, half);
}

const TRACEBACK = 'Traceback (most recent call last)';

export const holdsTraceback = (text: string) => text.includes(TRACEBACK);

/** An error in one line. Python's traceback names its exception after the last of its frames. */
export function errorLine(error: string, length: number): string {
  const text = withoutColours(error);
  const start = text.indexOf(TRACEBACK);
  if (start === -1) return excerpt(text, length);
  const lines = text.slice(start).split('\n');
  const lastFrame = lines.findLastIndex((line) => /^\s+File "/.test(line));
  const exception = lines.findIndex((line, i) => i > Math.max(lastFrame, 0) && /^\w/.test(line));
  return excerpt(exception === -1 ? text : lines.slice(exception).join('\n'), length);
}
