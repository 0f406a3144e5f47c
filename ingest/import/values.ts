import { TurnreelError } from '../../lib/errors.ts';
import { parseJson } from '../../lib/json/parse.ts';
import type { Json } from '../../lib/json/values.ts';
import { encodingOf, parseItem } from '../json-items.ts';
import { MAX_VALUE_LENGTH, type Piece, Splitter } from './splitter.ts';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export type Entry =
  | { kind: 'value'; line: number; value: Json }
  /** `text` is kept for formats that allow deeper nesting. */
  | { kind: 'problem'; line: number; message: string; text?: string }
  | { kind: 'array end' };

const NOT_UTF8 = 'This is not UTF-8 text. Save the file as UTF-8, or as UTF-16 with a byte order mark.';
const CUT_OFF = 'The file ends in the middle of its JSON. Import it again once it is whole.';
const TOO_LONG = `One JSON value is over ${MAX_VALUE_LENGTH / 2 ** 20} MiB. Split it, or write one item a line.`;

/** The same bytes, with at least `length` in the first chunk. Two are enough to tell gzip and byte order marks. */
export async function* withWholeMark(bytes: Bytes, length = 2): AsyncGenerator<Uint8Array> {
  let head: Uint8Array | undefined = new Uint8Array();
  for await (const chunk of bytes) {
    if (!head) yield chunk;
    else if (head.length + chunk.length < length) head = Buffer.concat([head, chunk]);
    else {
      yield Buffer.concat([head, chunk]);
      head = undefined;
    }
  }
  if (head?.length) yield head;
}

class Decoder {
  private lenient: InstanceType<typeof TextDecoder> | undefined;
  private strict: InstanceType<typeof TextDecoder> | undefined;
  /** From here on, a replacement character may stand for bytes that were lost. */
  garbled = false;

  decode(chunk: Uint8Array): string {
    this.lenient ??= new TextDecoder(encodingOf(chunk));
    this.strict ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    try {
      if (!this.garbled) this.strict.decode(chunk, { stream: true });
    } catch {
      this.garbled = true;
    }
    return this.lenient.decode(chunk, { stream: true });
  }
}

function entryOf(piece: Piece, garbled: boolean): Entry {
  if (piece.kind === 'array end') return piece;
  const { line, text } = piece;
  if (text === undefined) return { kind: 'problem', line, message: TOO_LONG };
  if (garbled && text.includes('\ufffd')) return { kind: 'problem', line, message: NOT_UTF8 };
  const item = parseItem(text, line);
  return 'value' in item ? { kind: 'value', ...item } : { kind: 'problem', line, message: item.problem, text };
}

/** The JSON values of a file, a chunk's worth at a time. What was read before `bytes` failed still counts. */
export async function* readEntries(bytes: Bytes): AsyncGenerator<Entry[]> {
  const decoder = new Decoder();
  const splitter = new Splitter();
  let line = 0;
  try {
    for await (const chunk of withWholeMark(bytes)) {
      const entries = Array.from(splitter.push(decoder.decode(chunk)), (piece) => entryOf(piece, decoder.garbled));
      for (const entry of entries) if (entry.kind !== 'array end') line = entry.line;
      yield entries;
    }
  } catch (error) {
    if (!(error instanceof TurnreelError) || line === 0) throw error;
    yield [{ kind: 'problem', line: line + 1, message: error.message }];
    return;
  }
  yield Array.from(splitter.finish(), (piece) => {
    const entry = entryOf(piece, decoder.garbled);
    const isCutOff = entry.kind === 'problem' && entry.text !== undefined && /^(?:[[{][^\0]|$)/.test(entry.text);
    return isCutOff ? { ...entry, message: CUT_OFF } : entry;
  });
}

/** The entry's value, if it has one when `maxNesting` levels are allowed. */
export function valueWithin(entry: Entry, maxNesting: number | undefined): Json | undefined {
  if (entry.kind === 'value') return entry.value;
  if (entry.kind === 'array end' || entry.text === undefined || maxNesting === undefined) return undefined;
  try {
    return parseJson(entry.text, maxNesting);
  } catch {
    return undefined;
  }
}
