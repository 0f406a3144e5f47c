import { importFile } from '../ingest/import/index.ts';
import { Placer } from '../ingest/import/placer.ts';
import { storeDestination } from '../ingest/import/store-destination.ts';
import { asStore, openStore } from './store.ts';

export const ndjson = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** Imports text or bytes as they are, and anything else as JSON, into a real store. */
export async function imported(file, { store = openStore(), ...options } = {}) {
  const bytes = Buffer.from(typeof file === 'string' || Buffer.isBuffer(file) ? file : JSON.stringify(file));
  const records = [];
  const accept = (_, arrivals, how) => {
    records.push(...arrivals.flatMap(({ event }) => event.record ?? []));
    return store.append(arrivals, how);
  };
  const whole = asStore(store.writer);
  const parts = { store: whole, pipeline: { accept }, placer: new Placer(whole) };
  const destination = storeDestination(parts, store.project, { mayRead: true, mayReview: true });
  const report = await importFile([bytes.subarray(0, 1), bytes.subarray(1)], options, destination);
  const summaries = await store.list();
  const first = summaries[0] && (await store.session(summaries[0].id));
  return { store, report, records, summaries, session: first?.session, turns: first?.turns };
}
