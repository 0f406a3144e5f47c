import { clip, excerpt } from './text.ts';

/** Colour codes, and those that tools send with them to clear a line or reset the character set. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: the codes open with ESC
const COLOUR_CODES = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;

export const withoutColours = (text: string) => text.replace(COLOUR_CODES, '');

/** Keeps both ends of a long text: a log or a stack trace often ends with its point. */
export function bothEnds(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2) - 2;
  return `${clip(text, half)}\n…\n${text.slice(-half).replace(/^[\udc00-\udfff]/, '')}`;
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
