import { bareValueEdits } from './bare-value.ts';
import { SECRET_MARK } from './mark.ts';
import {
  certaintyOf,
  MAX_NAME_LENGTH,
  NAME_PART,
  PAIR_NAME,
  PAIR_VALUE,
  type SecretName,
  secretNamed,
} from './names.ts';
import { bracketedEdits, elementEdits, indentedEdits, sectionEdits } from './nested-values.ts';
import {
  type Edit,
  editsAround,
  hidden,
  LINE_PREFIX,
  matchAt,
  type Quoted,
  quotedFrom,
  type Reading,
  unescaped,
} from './text.ts';
import { Trail } from './trail.ts';
import { isSecret, isSecretAfter, isSecretInList } from './values.ts';

/*
 * Finds the values under secrets' names in text of any syntax. It goes from name to name, and reads what stands around
 * each. A name inside a quoted string is read in that string's unescaped content, so the string stays a valid one.
 */

/** Each level of quoting doubles the backslashes, so no real text comes near this. A deeper string is redacted whole. */
const MAX_QUOTING = 24;
/** Keeps the work linear: a value that has been read as part of this many others is not read again. */
const MAX_NAMES_DEEP = 12;
const LOOK_AROUND = 200;

interface Mention extends SecretName {
  start: number;
  end: number;
}

const NAME_END = new RegExp(`(?:${NAME_PART.source})(?:[\\w-]|\\.(?=\\w)){0,${MAX_NAME_LENGTH}}`, 'gi');
const NAME_START = /(?<=((?:\b(?:api|access|secret|private|auth) ){0,2}[\w.-]{0,100}))/iy;

function nextMention(text: string, from: number): (Mention & { foundAt: number }) | undefined {
  for (let found = matchAt(NAME_END, text, from); found; found = NAME_END.exec(text)) {
    const opening = matchAt(NAME_START, text, found.index)?.[1] ?? '';
    const name = opening + found[0];
    const start = found.index - opening.length;
    const certainty = certaintyOf(name);
    if (certainty && !text.endsWith('[redacted ', start))
      return { name, certainty, start, end: start + name.length, foundAt: found.index };
  }
  return undefined;
}

/** A quote that is no apostrophe or inch sign. An escaped one opens JSON that was cut out of a string. */
const OPENING_QUOTE = /\\"|["'](?<=(?:^|\W)[bfru]?.)/g;
/** Before it may stand the end of an index, of Markdown's emphasis or of a terminal's colour. */
const SEPARATOR =
  /(?:\]|`|\*\*|.\[[\d;]{0,12}m)?[ \t]*(?::[ \t]*[\w.[\]|&<> ]{1,40}? = |:=|=>|:-|:\*\*(?= )|[:=](?![:=~]))[ \t]*(?:\W\[[\d;]{0,12}m[ \t]*|&\w{1,40} +(?=\S))?/y;
const JSON_SEPARATOR = /\s{0,200}:\s*/y;
const STRING_OPENING = /(?:[bfru@]|[\w.]{0,20}(?:Secret\w{0,10}|\.from)\()?("""|'''|["'`])/y;
const LINE_OPENING = /^([ \t]*(?:- +)?)(?:(?:export|set|ENV|ARG|declare -x|#) +)?$/;
const PAIR_OPENING = /(?<=(\w+)(?:["']?[ \t]*[:=][ \t]*|>))/y;
const BRANCH_OPENING = /(?<=\?\s+|\bcase |-> )/y;
const LIST_OPENING = /(?<=[[(]\s*b?)/y;
const PAIR_FIELD = /[{}]|\n[ \t\d→]*- |\/>|(?<![\w/])(\w{1,30})(?:["']?[ \t]*[:=][ \t]*|>)/g;
const BLOCK_OPENING = /(?:[&!]\S{1,40} *)?([|>][\d+-]{0,2})?[ \t]*(?:#.{0,200})?\r?\n/y;
const VALUE_BEFORE_NAME =
  /(?<=\b[vV]alue["']? ?[:=] ?\2((?:[^"'\\\n]|\\.){1,2000})(["'])[^{}<>"'-]{1,40}["']?\w+["']? ?[:=] ?)/dy;
const GAP_IN_LIST = /,\s*b?(?=["'])/y;
const GAP_IN_LINE = /[*`]{0,2}(?::| +is:?| *\|)?[ \t]+/y;
const WORD = /[^\s"'`()[\]{}<>]*[^\s"'`()[\]{}<>.,;:](?![^\s.,;:)`])/y;
/** Help texts write `--password PASSWORD` and "use --token to sign in". */
const HELP_WORD = /^(?:[A-Z_]+|[a-z]{1,4}|options?|flags?|argument|instead|[A-Z][a-z]+)$/;

/** `pattern` looks back from the end of `text`. */
const endOf = (pattern: RegExp, text: string) => matchAt(pattern, text, text.length);

export interface NameScanState {
  position: number;
  nestedEnds: readonly number[];
  stringsFrom: number;
}

class Scan {
  /** Where the nested values that hold the present position end. */
  private nestedEnds: readonly number[];
  /** Everything before this has been dealt with. */
  private position: number;
  /** The quoted string at or after the present position, and where the search for it began. */
  private string: Quoted | undefined;
  private stringsFrom: number;
  /** Whatever reads further than a short look ahead must call `readTo`, or a resumed scan could miss a secret. */
  private reach: number;

  constructor(
    private readonly text: string,
    private readonly quoting: number,
    private readonly trail = new Trail<NameScanState>(),
  ) {
    const { resumed } = trail;
    this.nestedEnds = resumed?.state.nestedEnds ?? [];
    this.position = resumed?.state.position ?? 0;
    this.stringsFrom = resumed?.state.stringsFrom ?? 0;
    this.reach = resumed?.reach ?? 0;
  }

  run(): Trail<NameScanState> {
    const { text, trail } = this;
    let mention = nextMention(text, Math.max(this.position, trail.searchFrom));
    if (mention) this.string = this.nextString(this.stringsFrom);
    for (; mention; mention = nextMention(text, this.position)) {
      const string = this.stringAround(mention);
      this.position = string?.end ?? mention.end;
      const edits = string ? this.readString(string, mention) : this.readAfterName(mention, '');
      const { position, nestedEnds, stringsFrom } = this;
      this.readTo(position);
      trail.add(mention.foundAt, edits, this.reach, { position, nestedEnds, stringsFrom });
    }
    return trail;
  }

  private readTo(end: number): void {
    this.reach = Math.max(this.reach, end);
  }

  private quotedFrom(start: number, quote: string): Quoted {
    const string = quotedFrom(this.text, start, quote);
    this.readTo(string.end);
    return string;
  }

  private nextString(from: number): Quoted | undefined {
    const { text } = this;
    this.stringsFrom = from;
    for (let found = matchAt(OPENING_QUOTE, text, from); found; found = OPENING_QUOTE.exec(text)) {
      if (found[0] === '\\"') return this.quotedFrom(found.index, '"');
      const string = this.quotedFrom(found.index + 1, found[0]);
      // A quote with a word right after it opens a string, so the one before was a stray.
      if (string.closed && /\w/.test(text.charAt(string.end + 1)) && /[ =]/.test(text.charAt(string.end - 1))) continue;
      if (string.closed || text[string.end] !== '\n') return string;
      // A stray quote, unless the line has escapes, as a string that was cut off does.
      if (text.slice(string.start, string.end).includes('\\')) return string;
    }
    return undefined;
  }

  private stringAround({ end }: Mention): Quoted | undefined {
    while (this.string && this.string.end < end) this.string = this.nextString(this.string.end + 1);
    return this.string && this.string.start < end ? this.string : undefined;
  }

  /** A string may have secrets in it, and may itself be a name. */
  private readString(string: Quoted, first: Mention): Edit[] {
    const { text, quoting } = this;
    const { start, end, quote, closed } = string;
    const content = text.slice(start, end);
    const secret = closed ? secretNamed(content) : undefined;
    const name = secret && { name: content, certainty: secret.certainty, start: start - 1, end: end + 1 };
    const after = name ? this.readAfterName(name, quote) : [];
    if (first.name === content) return after;
    const inner = unescaped(content);
    const within = quoting < MAX_QUOTING ? new Scan(inner, quoting + 1).run().edits() : [hidden(0, inner.length)];
    return within.length > 0 ? editsAround(text, string, within).concat(after) : after;
  }

  /** `quote` is the one around the name, if any. */
  private readAfterName(mention: Mention, quote: string): Edit[] {
    const { text } = this;
    const { start, end } = mention;
    const before = this.textBefore(start);
    // A pattern that is tied to the end is tried at every place, so the last character is asked first.
    const last = before.at(-1) ?? '\n';
    const tag = !quote && '<:'.includes(last) && /<(\w+:)?$/.exec(before.slice(-20));
    const tagEnd = tag && matchAt(/(?:\s[^<>]{0,200})?>/y, text, end)?.[0];
    if (tagEnd) return this.readElement(end + tagEnd.length, (tag[1] ?? '') + mention.name, mention);
    if (!quote && last === '[' && /(?:^|[\n\t→])\[$/.test(before) && matchAt(/\]\r?\n/y, text, end))
      return this.readNested(end, () => sectionEdits(text, end, mention));
    const separator = ((quote && matchAt(JSON_SEPARATOR, text, end)) || matchAt(SEPARATOR, text, end))?.[0];
    // The first branch of `a ? "password" : "text"` is no name.
    if (separator && endOf(BRANCH_OPENING, before)) return [];
    if (separator) return this.readValue(end + separator.length, mention, separator, before, quote);
    const isInput = before.endsWith('type=') && /<input [^<>]*type=$/.test(before);
    if (isInput || PAIR_NAME.test(endOf(PAIR_OPENING, before.slice(-40))?.[1] ?? ''))
      return this.readPair(mention, before);
    return this.readNextItem(mention, before, quote);
  }

  private readValue(at: number, secret: SecretName, separator: string, before: string, quote: string): Edit[] {
    const { text } = this;
    this.readTo(at);
    const opening = matchAt(STRING_OPENING, text, at);
    if (opening) return this.readQuotedValue(at + opening[0].length, opening, secret);
    if (text.startsWith('[redacted ', at) || matchAt(/(?:true|false|null)(?![^\s,}\]])/y, text, at)) return [];
    const after = before.slice(-1);
    if (matchAt(/\{(?!\{)|\[|\(\s*["']/y, text, at) && after !== ';')
      return this.readNested(at, () => bracketedEdits(text, at, secret));
    const number = quote && matchAt(/-?\d[\d.eE+-]*(?=\s*(?:[,}\]]|$))/y, text, at)?.[0];
    if (number) this.readTo(at + number.length);
    if (number) return isSecret(number, secret) ? [hidden(at, at + number.length, quote + SECRET_MARK + quote)] : [];

    const line = before.slice(before.lastIndexOf('\n') + 1);
    const prefix = LINE_OPENING.test(line) ? '' : (matchAt(LINE_PREFIX, line, 0)?.[0] ?? '');
    const margin = LINE_OPENING.exec(line.slice(prefix.length))?.[1];
    // The mark of a diff counts as indentation, since unchanged lines have a space in its place.
    const indent = margin === undefined ? undefined : margin.length + Number(prefix.length === 1);
    const block = matchAt(BLOCK_OPENING, text, at);
    if (block && indent !== undefined && separator.trim() === ':') {
      const shape = { indent, prefixed: prefix.length > 1, isScalar: block[1] !== undefined };
      return this.readNested(at, () => indentedEdits(text, at, secret, shape));
    }
    const { name, certainty } = secret;
    const { edits, end } = bareValueEdits(text, at, { name, certainty, separator, indent, after });
    this.readTo(end);
    if (edits.length > 0) this.skipTo(end);
    return edits;
  }

  private readQuotedValue(start: number, [opening, quote = '"']: RegExpExecArray, secret: SecretName): Edit[] {
    const { text } = this;
    let { end, closed } = quote.length === 3 ? { end: start, closed: false } : this.quotedFrom(start, quote);
    if (!closed) {
      // A value of several lines, as a certificate in a .env file is.
      const close = text.indexOf(quote, start);
      this.readTo(close === -1 ? text.length : close);
      closed = close !== -1 && (quote.length === 3 || matchAt(/[,;]?[ \t]*(?:[\r\n]|$)/y, text, close + 1) !== null);
      if (closed) end = close;
      else if (text[end] === '\n' && !/^\w/.test(text.charAt(start))) return [];
    }
    // YAML and SQL write a quote inside a string twice.
    while (closed && quote === "'" && text[end + 1] === "'") ({ end, closed } = this.quotedFrom(end + 2, quote));
    const value = text.slice(start, end);
    const isTemplate = (quote === '`' || opening.startsWith('f')) && value.includes('{');
    if (isTemplate || !isSecret(unescaped(value), secret)) return [];
    this.skipTo(end + (closed ? quote.length : 0));
    return [hidden(start, end)];
  }

  /** `name: DB_PASSWORD` with a `value` beside it, in JSON, YAML or XML. */
  private readPair(mention: Mention, before: string): Edit[] {
    const { text } = this;
    const ahead = text.slice(mention.end, mention.end + LOOK_AROUND);
    for (const { 0: found, 1: field = '', index } of ahead.matchAll(PAIR_FIELD)) {
      const at = mention.end + index + found.length;
      if (found.endsWith('>') && /^(?:value|string)$/.test(field)) return this.readElement(at, field, mention);
      const quote = /["']/.exec(found)?.[0] ?? '';
      if (PAIR_VALUE.test(field)) return this.readValue(at, mention, ': ', this.textBefore(mention.end + index), quote);
      if (!field || PAIR_NAME.test(field)) break;
    }
    const [start, end] = matchAt(VALUE_BEFORE_NAME, text, mention.start)?.indices?.[1] ?? [];
    if (start && end) return isSecret(text.slice(start, end), mention) ? [hidden(start, end)] : [];
    const tag = /<([\w:]+) [^<>]*$/.exec(before)?.[1];
    const tagEnd = tag && /^[^<>/]*>/.exec(ahead)?.[0];
    return tagEnd ? this.readElement(mention.end + tagEnd.length, tag, mention) : [];
  }

  /** `--password x`, `["Authorization", "x"]`, `password x` in a .netrc, or the next cell of a table. */
  private readNextItem(mention: Mention, before: string, quote: string): Edit[] {
    const { text } = this;
    const isFlag = mention.name.startsWith('-');
    const mayLead = quote
      ? endOf(LIST_OPENING, before)
      : mention.certainty === 'certain' || /\wpass$/.test(mention.name);
    const gap = (isFlag || mayLead) && matchAt(quote ? GAP_IN_LIST : GAP_IN_LINE, text, mention.end);
    if (!gap) return [];
    const at = mention.end + gap[0].length;
    const string = /["'`]/.test(text.charAt(at)) ? this.quotedFrom(at + 1, text.charAt(at)) : undefined;
    const start = string?.start ?? at;
    const end = string?.end ?? at + (matchAt(WORD, text, at)?.[0].length ?? 0);
    this.readTo(end);
    const item = text.slice(start, end);
    if (string ? !string.closed : isFlag && HELP_WORD.test(item)) return [];
    if (!(quote ? isSecretInList : isSecretAfter)(item, mention)) return [];
    this.skipTo(end + (string ? 1 : 0));
    return [hidden(start, end)];
  }

  private readElement(at: number, tag: string, secret: SecretName): Edit[] {
    return this.readNested(at, () => elementEdits(this.text, at, tag, secret));
  }

  /** The scan goes on inside the value, whose fields may be secrets even where it is not. */
  private readNested(at: number, read: () => Reading): Edit[] {
    this.nestedEnds = this.nestedEnds.filter((end) => end > at);
    if (this.nestedEnds.length >= MAX_NAMES_DEEP) return [];
    const { edits, end, reach = end } = read();
    this.readTo(Math.max(end, reach));
    this.nestedEnds = [...this.nestedEnds, end];
    return edits;
  }

  private textBefore(at: number): string {
    return this.text.slice(Math.max(0, at - LOOK_AROUND), at);
  }

  /** A quote within a value that was redacted opens no string. */
  private skipTo(end: number): void {
    this.position = Math.max(this.position, end);
    if (this.string && this.string.start <= end) this.string = this.nextString(end);
  }
}

/** Four letters of each `NAME_PART`. Most text is only ever searched for these, which V8 does faster than for the words. */
const NAME_CUE = /pass|pwd.|_pw.|cret|oken|key.|auth|okie|cred/gis;

export function mentionsSecret(text: string, from: number): boolean {
  NAME_CUE.lastIndex = from;
  return NAME_CUE.test(text) && nextMention(text, from) !== undefined;
}

export function scanNamedValues(text: string, trail: Trail<NameScanState>): void {
  new Scan(text, 0, trail).run();
}
