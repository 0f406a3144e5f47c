/** Far below the longest string that Node can hold, and what parsing it takes in memory. */
export const MAX_VALUE_LENGTH = 256 * 1024 * 1024;

export type Piece =
  /** `line` is the place in the array, if the file is one. `text` is absent past `MAX_VALUE_LENGTH`. */
  { kind: 'value'; line: number; text: string | undefined } | { kind: 'array end' };

const BLANK = new Set(' \t\r\n,\ufeff');
const BEFORE_A_VALUE = new Set('[,:');
const STRING_STOP = /["\\\r\n]/g;

/**
 * Cuts text, as it streams in, into the sources of its JSON values: lines, indented documents or, if the text
 * opens with "[", the items of its arrays. It only counts brackets, so a broken value costs only itself.
 */
export class Splitter {
  private line = 1;
  private previous = '\n';
  private splitsArrays: boolean | undefined;
  private arrays = 0;
  private inArray = false;
  private place = 0;
  /** The last value took one line, so a bracket that opens a line opens a value. */
  private lineBased = false;

  /** The line on which the value being read began. */
  private firstLine: number | undefined;
  private parts: string[] = [];
  private length = 0;
  private depth = 0;
  private bracketed = false;
  private inString = false;
  private escaped = false;
  private lastMark = '';

  *push(text: string): Generator<Piece> {
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      if (this.inString && !this.escaped) {
        STRING_STOP.lastIndex = at;
        if (!STRING_STOP.test(text)) break;
        at = STRING_STOP.lastIndex - 1;
      }
      const char = text.charAt(at);
      if (this.firstLine !== undefined && this.endsBefore(char)) yield this.take(text.slice(start, at));
      if (this.firstLine === undefined) {
        start = at;
        if (this.passBetweenValues(char)) yield { kind: 'array end' };
      }
      if (this.firstLine !== undefined && this.closes(char)) yield this.take(text.slice(start, at + 1));
      if (char === '\r' || (char === '\n' && this.previous !== '\r')) this.line++;
      if (char !== '\ufeff') this.previous = char;
    }
    if (this.firstLine !== undefined) this.keep(text.slice(start));
  }

  *finish(): Generator<Piece> {
    if (this.firstLine !== undefined) yield this.take('');
    // A cut between two items breaks neither, but must not pass for a whole file.
    else if (this.inArray) yield { kind: 'value', line: this.place + 1, text: '' };
  }

  private get atLineStart(): boolean {
    return this.previous === '\n' || this.previous === '\r';
  }

  private endsBefore(char: string): boolean {
    if (!this.bracketed)
      return char === '\n' || char === '\r' || (this.inArray && !this.inString && /[,\]]/.test(char));
    if ((char !== '{' && char !== '[') || !this.atLineStart) return false;
    return this.lineBased || !BEFORE_A_VALUE.has(this.lastMark);
  }

  /** Opens a value or an array if `char` does. True if an array ended. */
  private passBetweenValues(char: string): boolean {
    if (BLANK.has(char)) return false;
    this.splitsArrays ??= char === '[';
    const wasInArray = this.inArray;
    // A line of arrays that was cut off is followed by the next array, with no comma before it.
    const opensArray = char === '[' && (!wasInArray || (this.atLineStart && this.lineBased && this.arrays > 1));
    if (this.splitsArrays && opensArray) {
      this.inArray = true;
      this.arrays++;
      return wasInArray;
    }
    if (wasInArray && char === ']') {
      this.inArray = false;
      return true;
    }
    this.firstLine = this.line;
    this.bracketed = char === '{' || char === '[';
    return false;
  }

  private closes(char: string): boolean {
    if (this.inString) {
      // No string spans lines, so a line end shows that this one was cut off.
      this.inString = char !== '\n' && char !== '\r' && (this.escaped || char !== '"');
      this.escaped = this.inString && !this.escaped && char === '\\';
      return false;
    }
    if (char > ' ') this.lastMark = char;
    if (char === '"') this.inString = true;
    else if (char === '{' || char === '[') this.depth++;
    else if (char === '}' || char === ']') return --this.depth === 0 && this.bracketed;
    return false;
  }

  private keep(text: string): void {
    this.length += text.length;
    if (this.length <= MAX_VALUE_LENGTH) this.parts.push(text);
    else this.parts = [];
  }

  private take(rest: string): Piece {
    this.keep(rest);
    const text = this.length > MAX_VALUE_LENGTH ? undefined : this.parts.join('');
    const line = this.inArray && this.arrays === 1 ? ++this.place : (this.firstLine ?? this.line);
    if (this.bracketed && this.depth === 0) this.lineBased = this.firstLine === this.line;
    this.firstLine = undefined;
    this.parts = [];
    this.length = this.depth = 0;
    this.inString = this.escaped = false;
    return { kind: 'value', line, text };
  }
}

/** The text of each value of a whole text, or of each item if it is an array. Some may be broken or cut off. */
export function* valuesIn(text: string): Generator<{ line: number; text: string }> {
  const splitter = new Splitter();
  for (const pieces of [splitter.push(text), splitter.finish()])
    for (const piece of pieces) if (piece.kind === 'value' && piece.text) yield { line: piece.line, text: piece.text };
}
