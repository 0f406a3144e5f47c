import { bareValueEdits } from './bare-value.ts';
import { SECRET_MARK } from './mark.ts';
import { certaintyWithin, type SecretName } from './names.ts';
import { type Edit, hidden, LINE_PREFIX, lineEnd, matchAt, quotedFrom, type Reading, unescaped } from './text.ts';
import { isSchema, isSecret, looksRandom } from './values.ts';

/* Objects and lists under a secret's name: in brackets, in YAML's indented lines, or in an XML element. */

interface Leaf {
  start: number;
  end: number;
  field: string;
  kind: 'quoted' | 'number' | 'word';
}

const TOKEN = /[ \t\r]*(\[redacted \w+\]|[\w$.+@/-]+|[^ \t\r])/y;
const FIELD_END = /[ \t]*(?:\??:|=>?)/y;

function leafEdits(text: string, { start, end, field, kind }: Leaf, secret: SecretName, isCode: boolean): Edit[] {
  const certainty = certaintyWithin(isCode && field !== 'value' ? 'possible' : secret.certainty, field);
  const value = unescaped(text.slice(start, end));
  if (!certainty || !isSecret(value, { name: secret.name, certainty })) return [];
  if (kind === 'word' && !(looksRandom(value) ? !value.includes('.') : /\w-\w/.test(value))) return [];
  return [hidden(start, end, kind === 'number' ? `"${SECRET_MARK}"` : SECRET_MARK)];
}

/** JSON, and what Python, JavaScript, TOML and YAML write like it. Among code, only a random string is taken for a secret. */
export function bracketedEdits(text: string, from: number, secret: SecretName): Reading {
  const leaves: Leaf[] = [];
  const fields: string[] = [];
  let field = '';
  let type: string | undefined;
  let depth = 0;
  let isCode = false;
  let afterWord = false;
  let end = from;
  do {
    const [spaced, token] = matchAt(TOKEN, text, end) ?? [];
    if (!spaced || !token || token === ';') break;
    end += spaced.length;
    if (token === '\n') end += matchAt(LINE_PREFIX, text, end)?.[0].length ?? 0;
    else if ('[{('.includes(token)) depth++;
    else if (']})'.includes(token)) depth--;
    const isWord = /^[\w$.+@/-]/.test(token);
    const quoted = `"'\``.includes(token) ? quotedFrom(text, end, token) : undefined;
    if (isWord && afterWord) break;
    afterWord = isWord;
    if (!isWord && !quoted) continue;
    const place = quoted ?? { start: end - token.length, end };
    if (quoted) end = quoted.end + Number(quoted.closed);
    const content = text.slice(place.start, place.end);
    const fieldEnd = matchAt(FIELD_END, text, end);
    if (fieldEnd) {
      field = content.slice(0, 100);
      if (depth === 1) fields.push(field);
      end += fieldEnd[0].length;
      afterWord = false;
    } else if (quoted || !/^(?:true|false|null|none|b|u|-)$/i.test(token)) {
      const kind = quoted ? 'quoted' : /^-?\d[\d.e+-]*$/i.test(token) ? 'number' : 'word';
      if (depth === 1 && field === 'type') type = content;
      isCode ||= kind === 'word' && !looksRandom(token) && !/\w-\w/.test(token);
      leaves.push({ start: place.start, end: place.end, field, kind });
    }
  } while (depth > 0);
  return { end, edits: isSchema(fields, type) ? [] : leaves.flatMap((leaf) => leafEdits(text, leaf, secret, isCode)) };
}

interface Line {
  start: number;
  end: number;
  indent: number;
}

/** The lines after `from` that are indented further than `indent`, or are items of a list at it. */
function linesUnder(text: string, from: number, indent: number, prefixed: boolean): { lines: Line[]; reach: number } {
  const lines: Line[] = [];
  for (let at = text.indexOf('\n', from) + 1; at > 0; at = text.indexOf('\n', at) + 1) {
    const found = matchAt(LINE_PREFIX, text, at)?.[0] ?? '';
    // A diff marks its lines with one character, which may be a space.
    const isDiff = /^[-+<>]$/.test(found);
    const margin = at + (prefixed && !isDiff ? found.length : 0);
    const start = margin + (matchAt(isDiff ? /.[ \t]*/y : /[ \t]*/y, text, margin)?.[0].length ?? 0);
    const end = lineEnd(text, start);
    if (start === end) continue;
    if (start - margin < indent + (text.startsWith('- ', start) ? 0 : 1)) return { lines, reach: start };
    lines.push({ start, end, indent: start - margin });
  }
  return { lines, reach: text.length };
}

const ENTRY = /(?:- +)*(?:["']?([\w$.-]{1,100})["']?:(?: +|(?=[\r\n])|$))?/y;

export interface Block {
  indent: number;
  /** Whether its lines are numbered. */
  prefixed: boolean;
  /** After `|` or `>`, the lines are one text. */
  isScalar: boolean;
}

export function indentedEdits(text: string, from: number, secret: SecretName, block: Block): Reading {
  const { lines, reach } = linesUnder(text, from, block.indent, block.prefixed);
  const edits: Edit[] = [];
  const fields: string[] = [];
  let type: string | undefined;
  let scalarIndent = block.isScalar ? -1 : Number.POSITIVE_INFINITY;
  for (const { start, end, indent } of lines) {
    if (indent > scalarIndent) {
      if (isSecret(text.slice(start, end), secret)) edits.push(hidden(start, end));
      continue;
    }
    if (text[start] === '#') continue;
    const [entry = '', field = ''] = matchAt(ENTRY, text, start) ?? [];
    const at = start + entry.length;
    const value = text.slice(at, end);
    scalarIndent = /^[|>][+-]?$/.test(value) ? indent : Number.POSITIVE_INFINITY;
    if (indent === lines[0]?.indent) fields.push(field);
    if (indent === lines[0]?.indent && field === 'type') type = value.replace(/["']/g, '');
    const certainty = certaintyWithin(secret.certainty, field);
    if (!certainty) continue;
    const inner = { name: secret.name, certainty };
    if (/^["'[{]/.test(value)) {
      for (const edit of bracketedEdits(value, 0, inner).edits)
        edits.push(hidden(at + edit.start, at + edit.end, edit.text));
    } else
      edits.push(
        ...bareValueEdits(text, at, { name: secret.name, certainty, separator: ': ', indent, after: ' ' }).edits,
      );
  }
  return { end: lines.at(-1)?.end ?? from, reach, edits: isSchema(fields, type) ? [] : edits };
}

const SETTING = /(?: *\d+[\t→])? *([\w.-]{1,100}) *= *["']?/y;

/** The settings under a heading such as `[secrets]`, in TOML and INI. */
export function sectionEdits(text: string, from: number, secret: SecretName): Reading {
  const edits: Edit[] = [];
  let end = from;
  for (let at = text.indexOf('\n', from) + 1; at > 0; at = text.indexOf('\n', at) + 1) {
    const [setting, field = ''] = matchAt(SETTING, text, at) ?? [];
    if (!setting) return { end, reach: at, edits };
    const start = at + setting.length;
    const quote = /["']$/.exec(setting)?.[0];
    end = quote ? quotedFrom(text, start, quote).end : lineEnd(text, start);
    const certainty = certaintyWithin(secret.certainty, field);
    if (certainty && isSecret(text.slice(start, end), { name: secret.name, certainty })) edits.push(hidden(start, end));
  }
  return { end, reach: text.length, edits };
}

const XML_PIECE = /<!\[CDATA\[([^\]]*(?:\](?!\]>)[^\]]*){0,100})\]\]>|<(\/?)[\w:.-]+(?:\s[^<>]*)?\/?>|[^<]+/dy;

/** The texts in the element whose opening tag ends at `from`. A tag that is never closed, as in `login <password>`, has none. */
export function elementEdits(text: string, from: number, tag: string, secret: SecretName): Reading {
  const edits: Edit[] = [];
  let depth = 1;
  let end = from;
  for (let piece = matchAt(XML_PIECE, text, end); piece; piece = matchAt(XML_PIECE, text, end)) {
    const [whole, data, closing] = piece;
    const content = data ?? (closing === undefined ? whole : '');
    const start = (piece.indices?.[1]?.[0] ?? end) + content.length - content.trimStart().length;
    // Between two tags of a numbered file stands only the next line's number.
    const isLineNumber = /^\s*\n *\d*[\t→|:+-]\s*$/.test(content.slice(0, 200));
    if (!isLineNumber && isSecret(content, secret)) edits.push(hidden(start, start + content.trim().length));
    end += whole.length;
    if (closing !== undefined && !whole.endsWith('/>')) depth += closing ? -1 : 1;
    if (depth === 0) return { end, edits: whole === `</${tag}>` ? edits : [] };
  }
  return { end, reach: text.length, edits: [] };
}
