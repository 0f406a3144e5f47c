import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { openContext } from '../db/context.ts';
import { openControl } from '../db/control.ts';
import { Appender } from '../db/events/log.ts';
import { openAsOwner } from '../db/open.ts';
import { openReports } from '../db/reports/index.ts';
import { openSessionReader } from '../db/sessions/index.ts';
import { openBuilding } from '../ingest/build/index.ts';
import { exportLines } from '../ingest/export-format.ts';
import { readFeedback } from '../ingest/feedback.ts';
import { Pipeline } from '../ingest/pipeline.ts';
import { readTurnRecord } from '../ingest/turn-records.ts';
import { parseQuery } from '../lib/query/parse.ts';
import { parseSort } from '../lib/query/sort.ts';
import { DEFAULT_POLICY } from '../lib/sampling/policy.ts';
import { DAY } from '../lib/units.ts';
import { T0 } from './events.ts';
import { tempFolder } from './folders.ts';
import { createDatabase, dropDatabase } from './services.ts';

/** With this set, the same tests run on PostgreSQL. */
export const POSTGRES = process.env.TURNREEL_TEST_POSTGRES;

/** Verdicts come after a day. Sessions go cold after a week, or after 90 days if they failed. */
const POLICY = { ...DEFAULT_POLICY, hold: DAY, hot: 6 * DAY, hotFailed: 89 * DAY };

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

/** A `Store` all of whose parts are `methods`. */
export const asStore = (methods) => new Proxy({}, { get: () => methods });

async function openParts(options, now, errors) {
  const owner = await openAsOwner(options, { now, randomHex: () => '5a17'.repeat(8) });
  const context = await openContext(options, { access: 'write', now });
  const reading = await openContext(options, { access: 'read', now });
  const building = openBuilding(context, { id: `server ${servers++}`, report: (_, error) => errors.push(error) });
  const { editor, upkeep, steps } = building;
  const events = new Appender(owner);
  return {
    context,
    building,
    parts: {
      events,
      editor,
      upkeep,
      steps,
      sessions: openSessionReader(reading),
      reports: openReports(reading),
      ...openControl(owner),
    },
    async close() {
      await building.close();
      await events.commit();
      for (const { backend } of [reading, context, owner]) await backend.close();
      // The product goes on when a dialect or detector throws, but a test must fail.
      expect(building.cache.faults.problems('default'), String(errors)).toEqual([]);
    },
  };
}

/** A real store on this thread, with a clock that the test moves and a fixed salt. `location` overrides where it is. */
export function openStore(policy = {}, dataDir = tempFolder(), location = {}) {
  let time = T0;
  const errors = [];
  const opened = locationOf(dataDir).then((usual) =>
    openParts({ ...usual, ...location, policy: { ...POLICY, ...policy }, maintains: false }, () => time, errors),
  );
  const call =
    (name) =>
    async (...args) =>
      Object.values((await opened).parts)
        .find((part) => name in part)
        [name](...args);
  // Has the methods of every part. A test may put its own in their place.
  const methods = new Proxy({}, { get: (own, name) => own[name] ?? call(name), has: () => true });
  const writer = methods;
  const reader = methods;
  const pipeline = new Pipeline(asStore(methods), { redact: [], content: 'keep' });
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
      while ((await writer.reindexSome()).length > 0);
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
      await (await opened.catch(() => undefined))?.close();
    },
  };
  onTestFinished(() => store.close());
  return store;
}
