import { onTestFinished } from 'vitest';
import { SqliteReader } from '../db/sqlite/reader.ts';
import { SqliteWriter } from '../db/sqlite/writer.ts';
import { exportLines } from '../ingest/export-format.ts';
import { readFeedback } from '../ingest/feedback.ts';
import { Pipeline } from '../ingest/pipeline.ts';
import { readTurnRecord } from '../ingest/turn-records.ts';
import { parseQuery } from '../lib/query/parse.ts';
import { parseSort } from '../lib/query/sort.ts';
import { DEFAULT_POLICY } from '../lib/sampling/policy.ts';
import { T0 } from './events.ts';
import { tempFolder } from './folders.ts';

/** A store on real files, on this thread, with a clock that the test moves and a fixed salt. */
export function openStore(policy = {}, dataDir = tempFolder()) {
  let time = T0;
  const now = () => time;
  const errors = [];
  const options = { dataDir, policy: { ...DEFAULT_POLICY, ...policy }, maintains: false };
  const writer = new SqliteWriter(options, {
    now,
    randomHex: () => '5a17'.repeat(8),
    report: (_, error) => errors.push(error),
  });
  const reader = new SqliteReader(options, now);
  const pipeline = new Pipeline(writer, { redact: [], content: 'keep' });
  let closed = false;

  const store = {
    dataDir,
    writer,
    reader,
    errors,
    project: 'default',
    advance(ms) {
      time += ms;
    },
    append: (arrivals, how) => pipeline.accept(store.project, arrivals, how),
    async send(arrivals, how) {
      await store.append(arrivals, how);
      await writer.catchUp();
    },
    spans: (...spans) => store.send(spans.map((event) => ({ address: { kind: 'trace', id: event.traceId }, event }))),
    records: (...records) => store.send(records.map((record) => readTurnRecord(record))),
    feedback: (feedback) => store.send([readFeedback(feedback)]),
    session: (id) => reader.getSession(store.project, id, 1),
    summary: async (id) => (await store.session(id)).session,
    stats: (q = '') => reader.stats(store.project, parseQuery(q)),
    status: () => reader.status(store.project),
    async list(q = '', sort = 'started', limit = 500) {
      const all = [];
      let cursor = null;
      do {
        const request = { query: parseQuery(q), sort: parseSort(sort), limit, cursor: cursor ?? undefined };
        const page = await reader.listSessions(store.project, request);
        all.push(...page.sessions);
        cursor = page.nextCursor;
      } while (cursor);
      return all;
    },
    ids: async (q) => (await store.list(q)).map(({ id }) => id).sort(),
    exported: async (id) => [...exportLines(id, (await reader.getPack(store.project, id)).packed)].join(''),
    async maintainAfter(ms) {
      store.advance(ms);
      return writer.maintain();
    },
    async close() {
      if (closed) return;
      closed = true;
      reader.close();
      await writer.close();
    },
  };
  onTestFinished(() => store.close());
  return store;
}
