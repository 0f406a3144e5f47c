import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { withoutColours } from '../error-text.ts';
import { clip, excerpt } from '../text.ts';
import { escapeControls } from './controls.ts';

export interface Screen {
  /** Infinity for a pipe or a file, where lines are left whole. */
  width: number;
  colour: boolean;
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
export type Style = keyof typeof STYLES;

export function paint({ colour }: Screen, style: Style | undefined, text: string): string {
  return colour && style && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/** A sender's text, unable to steer a terminal. Colour codes, common in tool output, are dropped as noise. */
export function printable(text: string): string {
  return escapeControls(withoutColours(text)).replaceAll('\r\n', '\n').replaceAll('\t', '    ');
}

export const oneLine = (text: string, length = 500) => excerpt(printable(clip(text, 4 * length)), length);

const graphemes = new Intl.Segmenter();

/** Cuts one plain line to a number of columns; wide characters take two. */
export function fit(line: string, columns: number): string {
  if (columns === Infinity || stringWidth(line) <= columns) return line;
  let kept = '';
  let used = 1;
  for (const { segment } of graphemes.segment(line)) {
    used += stringWidth(segment);
    if (used > columns) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Measuring a longer line is slow, so the terminal is left to break it. */
const LONGEST_WRAPPED = 20_000;

export function wrap(text: string, columns: number): string[] {
  return text.split('\n').flatMap((line) => {
    if (line.length > LONGEST_WRAPPED || 2 * line.length <= columns) return line;
    const [first = '', ...rest] = wrapAnsi(line, columns, { hard: true, trim: false }).split('\n');
    return [first, ...rest.map((piece) => piece.replace(/^ /, ''))];
  });
}
