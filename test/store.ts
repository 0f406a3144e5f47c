import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { Reader } from '../db/sessions/reader.ts';
import { READ_METHODS, WRITE_METHODS } from '../db/store.ts';
import { openForWriting, Writer } from '../ingest/build/lifecycle.ts';
import { exportLines } from '../ingest/export-format.ts';
import { readFeedback } from '../ingest/feedback.ts';
import { Pipeline } from '../ingest/pipeline.ts';
import { readTurnRecord } from '../ingest/turn-records.ts';
import { parseQuery } from '../lib/query/parse.ts';
import { parseSort } from '../lib/query/sort.ts';
import { DEFAULT_POLICY } from '../lib/sampling/policy.ts';
import { T0 } from './events.ts';
import { tempFolder } from './folders.ts';
import { createDatabase, dropDatabase } from './services.ts';

/** With this set, the same tests run on PostgreSQL. */
export const POSTGRES = process.env.TURNREEL_TEST_POSTGRES;

const databases = new Map();
let servers = 0;

/** On PostgreSQL a data folder stands for a database, and holds its archive. */
export async function locationOf(dataDir) {
  if (!POSTGRES) return { dataDir };
  if (!databases.has(dataDir)) {
    databases.set(dataDir, createDatabase(POSTGRES));
    onTestFinished(async () => dropDatabase(POSTGRES, await databases.get(dataDir)));
  }
  return {
    dataDir,
    databaseUrl: await databases.get(dataDir),
    archiveUrl: pathToFileURL(join(dataDir, 'archive')).href,
  };
}

const whenOpen = (opened, part, methods) =>
  Object.fromEntries(methods.map((name) => [name, async (...args) => (await opened)[part][name](...args)]));

/** A real store on this thread, with a clock that the test moves and a fixed salt. `location` overrides where it is. */
export function openStore(policy = {}, dataDir = tempFolder(), location = {}) {
  let time = T0;
  const now = () => time;
  const errors = [];
  const opened = locationOf(dataDir).then(async (usual) => {
    const options = { ...usual, ...location, policy: { ...DEFAULT_POLICY, ...policy }, maintains: false };
    const environment = { now, randomHex: () => '5a17'.repeat(8), report: (_, error) => errors.push(error) };
    const context = await openForWriting(options, environment);
    const writer = new Writer(context, { ...environment, randomHex: () => `server ${servers++}` });
    return { context, writer, reader: new Reader(options, now) };
  });
  const writer = whenOpen(opened, 'writer', [
    ...Object.keys(WRITE_METHODS),
    'maintainInBackground',
    'fileInBackground',
    'reindexInBackground',
  ]);
  const reader = whenOpen(opened, 'reader', Object.keys(READ_METHODS));
  const pipeline = new Pipeline({ ...writer, ...reader }, { redact: [], content: 'keep' });
  let closed = false;

  const store = {
    dataDir,
    opened,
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
    async reindexed() {
      while (await writer.reindexInBackground());
    },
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
      const { reader, writer } = await opened.catch(() => ({}));
      await reader?.close();
      await writer?.close();
    },
  };
  onTestFinished(() => store.close());
  return store;
}
