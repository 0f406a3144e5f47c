import { isAscii } from 'node:buffer';

/** Keys, names and the like, which come again in every span. */
const MAX_SHORT_BYTES = 64;
const SHORT_SLOTS = 512;
const MIN_LONG_BYTES = 1024;
/** From about here, Node keeps a Latin-1 text outside the heap, where it stays until a full collection. */
const MAX_LATIN1_BYTES = 1_000_000;
const MAX_LONG_KEYS = 1000;
/** Room for the brackets that close a conversation, where the next call's goes on instead. */
const CLOSING_BYTES = 16;

interface Decoded {
  start: number;
  end: number;
  text: string;
}

const isContinuation = (byte = 0) => (byte & 0xc0) === 0x80;

/** The UTF-8 texts of one body. Decoding costs more than comparing bytes, so what comes again is decoded once. */
export class BodyTexts {
  private readonly short = new Array<Decoded | undefined>(SHORT_SLOTS);
  private readonly longByKey = new Map<string, Decoded>();

  constructor(private readonly body: Buffer) {}

  /** `key` names where the text stands; a growing conversation is found under the same key each time. */
  between(start: number, end: number, key: string): string {
    if (end - start <= MAX_SHORT_BYTES) return this.shortText(start, end);
    return end - start < MIN_LONG_BYTES ? this.body.toString('utf8', start, end) : this.longText(start, end, key);
  }

  private shortText(start: number, end: number): string {
    const { body } = this;
    const length = end - start;
    const slot = (length * 67 + (body[end - 1] ?? 0) * 13 + (body[start + (length >> 1)] ?? 0)) % SHORT_SLOTS;
    const known = this.short[slot];
    if (known && known.end - known.start === length) {
      let left = length;
      while (left > 0 && body[start + left - 1] === body[known.start + left - 1]) left--;
      if (left === 0) return known.text;
    }
    const text = body.toString('utf8', start, end);
    this.short[slot] = { start, end, text };
    return text;
  }

  private longText(start: number, end: number, key: string): string {
    const { body } = this;
    if (isAscii(body.subarray(start, end)))
      return body.toString(end - start > MAX_LATIN1_BYTES ? 'utf8' : 'latin1', start, end);
    const earlier = this.longByKey.get(key);
    const text = (earlier && this.continuing(earlier, start, end)) ?? body.toString('utf8', start, end);
    if (earlier || this.longByKey.size < MAX_LONG_KEYS) this.longByKey.set(key, { start, end, text });
    return text;
  }

  /** The text, if it opens with all but the close of an earlier one. */
  private continuing(earlier: Decoded, start: number, end: number): string | undefined {
    const { body } = this;
    let cut = earlier.end - CLOSING_BYTES;
    while (cut > earlier.start && isContinuation(body[cut])) cut--;
    const rest = start + cut - earlier.start;
    if (rest >= end || isContinuation(body[rest]) || body.compare(body, earlier.start, cut, start, rest) !== 0)
      return undefined;
    const closing = body.toString('utf8', cut, earlier.end);
    return earlier.text.slice(0, -closing.length) + body.toString('utf8', rest, end);
  }
}
