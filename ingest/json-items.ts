import { isUtf8 } from 'node:buffer';
import { messageOf, TurnreelError } from '../lib/errors.ts';
import { rememberParts } from '../lib/json/as-sent.ts';
import { arrayItems, parseJson } from '../lib/json/parse.ts';
import type { Json } from '../lib/json/values.ts';
import { excerpt } from '../lib/text.ts';
import { type Arrival, type Batch, checkEventCount, checkRoom } from './batch.ts';

export type Item = { line: number; value: Json } | { line: number; problem: string };

/** Past this many broken lines with no good one, the body is something else. */
const GIVE_UP_AFTER = 1000;
const WRONG_ENCODING = 'The text is not UTF-8. Save it as UTF-8, or as UTF-16 with a byte order mark.';

export const isGzip = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;

export function encodingOf(start: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (start[0] === 0xff && start[1] === 0xfe) return 'utf-16le';
  return start[0] === 0xfe && start[1] === 0xff ? 'utf-16be' : 'utf-8';
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export function parseItem(text: string, line: number): Item {
  try {
    const value = parseJson(text);
    rememberParts(value, text);
    return { line, value };
  } catch (error) {
    if (error instanceof TurnreelError) return { line, problem: error.message };
    if (text.includes('\0')) return { line, problem: WRONG_ENCODING };
    return {
      line,
      problem: `This is not valid JSON: ${excerpt(messageOf(error), 120)}. Send one complete JSON object a line.`,
    };
  }
}

/** One value a line; an indented object, as jq prints it, runs to the next line that starts with "}". */
function* lineItems(text: string, parse: typeof parseItem): Generator<Item> {
  const lines = text.split(/\r\n|\n|\r/);
  // Counting first spares reading a body that will be refused.
  checkEventCount(lines.filter((line) => line.startsWith('{')).length);
  for (let at = 0; at < lines.length; at++) {
    const first = at;
    if (lines[at]?.trimEnd() === '{') {
      while (at + 1 < lines.length && !/^[{}]/.test(lines[at + 1] ?? '')) at++;
      if (lines[at + 1]?.startsWith('}')) at++;
    }
    // Files that were joined end to end carry a byte order mark in the middle, which trim removes.
    const source = lines
      .slice(first, at + 1)
      .join('\n')
      .trim();
    if (source === '') continue;
    const item = parse(source, first + 1);
    if ('value' in item && Array.isArray(item.value)) for (const value of item.value) yield { line: item.line, value };
    else yield item;
  }
}

export function* numbered(values: Json[]): Generator<Item> {
  checkEventCount(values.length);
  for (const [i, value] of values.entries()) yield { line: i + 1, value };
}

/** The values in a body that is one JSON value, an array or NDJSON. A broken one costs only itself. */
export function* jsonItems(bytes: Uint8Array): Generator<Item> {
  const text = decodeText(bytes);
  const garbled = encodingOf(bytes) === 'utf-8' && !isUtf8(bytes);
  const parse: typeof parseItem = (source, line) =>
    garbled && source.includes('\ufffd') ? { line, problem: WRONG_ENCODING } : parseItem(source, line);
  const whole = parse(text, 1);
  if ('value' in whole) {
    yield* Array.isArray(whole.value) ? numbered(whole.value) : [whole];
  } else if (/^\s*\[\s*\{/.test(text)) {
    let line = 0;
    for (const source of arrayItems(text)) yield parse(source, ++line);
  } else yield* lineItems(text, parse);
}

/** Reads each item with `read`, which throws a TurnreelError to reject it. */
export function readItems(items: Iterable<Item>, read: (value: Json) => Arrival | Arrival[]): Batch {
  const batch: Batch = { arrivals: [], rejected: [] };
  for (const item of items) {
    checkRoom(batch);
    try {
      if ('problem' in item) batch.rejected.push({ line: item.line, message: item.problem });
      else for (const arrival of [read(item.value)].flat()) batch.arrivals.push({ ...arrival, line: item.line });
    } catch (error) {
      if (!(error instanceof TurnreelError)) throw error;
      batch.rejected.push({ line: item.line, message: error.message });
    }
    if (batch.arrivals.length === 0 && batch.rejected.length >= GIVE_UP_AFTER) break;
  }
  return batch;
}
