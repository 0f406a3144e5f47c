import type { Json } from '../../lib/json/values.ts';
import type { Batch } from '../batch.ts';
import { readJsonLogs } from './json-logs.ts';
import { readJsonTraces } from './json-traces.ts';

/** Saved dumps hold spans and logs in one document. */
export function readJsonSignals(document: Json): Batch {
  const traces = readJsonTraces(document);
  const logs = readJsonLogs(document);
  return { arrivals: traces.arrivals.concat(logs.arrivals), rejected: traces.rejected.concat(logs.rejected) };
}
