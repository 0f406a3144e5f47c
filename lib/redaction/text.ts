import { SECRET_MARK } from './mark.ts';

/* Positions in text: lines, quoted strings and their escapes, and edits. */

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** What reading one value came to. */
export interface Reading {
  edits: Edit[];
  end: number;
  /** How far the text was read, where that is past the value's end. */
  reach?: number;
}

export const hidden = (start: number, end: number, text = SECRET_MARK): Edit => ({ start, end, text });

/** Where edits overlap, the first covers them all. */
export function applyEdits(text: string, edits: Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start >= copied) result += text.slice(copied, edit.start) + edit.text;
    copied = Math.max(copied, edit.end);
  }
  return result + text.slice(copied);
}

/** `pattern` must be sticky, to match right at `position`, or global, to match from there on. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

export const lineEnd = (text: string, from: number) => matchAt(/[\r\n]/g, text, from)?.index ?? text.length;

/** What file readers, grep and diff put before a line: `  12→`, `12\t`, `12 | `, `app/.env:12:`, `+`. */
export const LINE_PREFIX =
  / {0,8}\d{1,7}(?:\t|→| ?\| ?|: ?)|[\w./-]{0,80}[./][\w-]{1,40}(?::\d+:|-\d+-|:(?=\S))|[+<>]|-(?! \S|-)|/y;

export interface Quoted {
  quote: string;
  /** Of what lies between the quotes. */
  start: number;
  end: number;
  closed: boolean;
}

/** The string whose content begins at `start`. One that is not closed ends with its line. */
export function quotedFrom(text: string, start: number, quote: string): Quoted {
  const stop = /["'`\\\n]/g;
  for (let found = matchAt(stop, text, start); found; found = stop.exec(text)) {
    const [char] = found;
    if (char === quote || char === '\n') return { quote, start, end: found.index, closed: char === quote };
    if (char === '\\' && text[stop.lastIndex] !== '\n') stop.lastIndex++;
  }
  return { quote, start, end: text.length, closed: false };
}

const ESCAPE = /\\(?:u[\da-fA-F]{4}|.)/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

function unescapeOne(sequence: string): string {
  if (sequence.length > 2) return String.fromCharCode(Number.parseInt(sequence.slice(2), 16));
  return CONTROLS[sequence.charAt(1)] ?? sequence.charAt(1);
}

export const unescaped = (content: string) => content.replace(ESCAPE, unescapeOne);

/** Turns edits of a string's unescaped content into edits of the text around it. No escape is ever cut in two. */
export function editsAround(text: string, { quote, start, end }: Quoted, edits: Edit[]): Edit[] {
  const escapes = text.slice(start, end).matchAll(ESCAPE);
  const moved = new Map<number, number>();
  let next = escapes.next().value;
  let extra = 0;
  for (const position of edits.flatMap((edit) => [edit.start, edit.end]).sort((a, b) => a - b)) {
    for (; next && next.index - extra < position; next = escapes.next().value) extra += next[0].length - 1;
    moved.set(position, start + position + extra);
  }
  return edits.map((edit) => ({
    start: moved.get(edit.start) ?? start,
    end: moved.get(edit.end) ?? end,
    text: quote === '"' ? edit.text.replace(/["\\]/g, '\\$&') : edit.text,
  }));
}
