import { unpack } from '../lib/pack/pack.ts';
import { inCanonicalOrder } from '../lib/pack/stored-event.ts';

export const EXPORT_FORMAT = 'turnreel-export';
export const EXPORT_VERSION = 1;

/** A header, then each event in full. */
export function* exportLines(session: string, packed: string, pinned = false): Generator<string> {
  yield `${JSON.stringify({ format: EXPORT_FORMAT, version: EXPORT_VERSION, session, pinned: pinned || undefined })}\n`;
  for (const event of inCanonicalOrder(unpack(packed))) yield `${JSON.stringify(event.read())}\n`;
}
