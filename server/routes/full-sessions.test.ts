import { expect, test } from 'vitest';
import { Pipeline } from '../../ingest/pipeline.ts';
import { SessionLimit } from '../../ingest/session-limit.ts';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { MAX_SESSION_EVENTS } from '../../lib/model/events.ts';
import { otlpJson, span, traceId } from '../../test/events.ts';
import { ndjson } from '../../test/import.ts';
import { serveRoutes } from '../../test/routes.ts';
import { addImportRoutes } from '../import/routes.ts';
import { addOtlpRoutes } from './otlp.ts';
import { addRecordRoutes } from './records.ts';
import { addVendorRoutes } from './vendors.ts';

const FULL = { sessionIds: ['full'], traceIds: [traceId(1)] };
const message = expect.stringMatching(/100,000 events.*new session id/);
const turn = (id) => ({ session_id: id, turn: 1 });

test('each route turns away the events of a full session, stores the rest, and takes its feedback', async () => {
  const appended = [];
  const store = {
    sessions: { fullSessions: async () => FULL },
    events: { append: async (_, chunks) => chunks.map(({ address }) => appended.push(address.id)) },
  };
  const pipeline = new Pipeline(store, { redact: [], content: 'keep' });
  const url = await serveRoutes((app) => {
    app.use((c, next) => {
      c.set('caller', { role: 'ingest' });
      return next();
    });
    for (const add of [addOtlpRoutes, addRecordRoutes, addVendorRoutes, addImportRoutes]) add(app, { pipeline });
  });
  const post = async (path, body) => {
    const reply = await fetch(url + path, {
      method: 'POST',
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return { status: reply.status, ...(await reply.json()), stored: appended.splice(0) };
  };

  const lines = `\n${ndjson(turn('full'), {}, turn('other'))}`;
  const receipt = { rejected: [{ line: 2, message }, { line: 3 }], stored: ['other'] };
  expect(await post('/v1/turns', lines)).toMatchObject({ ...receipt, accepted: 1 });
  expect(await post('/v1/turns', turn('full'))).toMatchObject({ status: 400, error: { message } });
  expect(await post('/v1/import?piece=true', ndjson(turn('other'), turn('full')))).toMatchObject({
    rejected: [{ line: 2, message }],
    stored: ['other'],
  });
  const spans = [
    span({ trace: 1, id: 1 }),
    span({ trace: 2, id: 2 }),
    span({ trace: 2, id: 1, 'session.id': 'full' }),
    span({ trace: 3, id: 1 }),
  ];
  expect(await post('/v1/traces', otlpJson(...spans))).toMatchObject({
    partialSuccess: { rejectedSpans: '3', errorMessage: message },
    stored: [traceId(3)],
  });
  const logs = { resourceLogs: [{ scopeLogs: [{ logRecords: [{ traceId: traceId(1) }] }] }] };
  expect(await post('/v1/logs', logs)).toMatchObject({ partialSuccess: { rejectedLogRecords: '1' }, stored: [] });
  const trace = { data: [{ object: 'trace', id: 't', group_id: 'full' }] };
  expect(await post('/v1/traces/ingest', trace)).toMatchObject({ status: 400, error: { message } });
  expect(await post('/v1/feedback', { session_id: 'full', value: 'down' })).toMatchObject({ stored: ['full'] });
});

test('one request is cut at the limit, even if it is stored in pieces', async () => {
  const limit = new SessionLimit({ fullSessions: async () => ({ sessionIds: [], traceIds: [] }) }, () => 0);
  const [long, other] = ['long', 'other'].map((id) => readTurnRecord(turn(id)));
  const most = Array(MAX_SESSION_EVENTS).fill(long);
  expect((await limit.admit('p', [...most, other, long])).rejected).toEqual([{ line: 100_002, message }]);
  const eventCounts = new Map();
  expect((await limit.admit('p', most, eventCounts)).rejected).toEqual([]);
  expect((await limit.admit('p', [long, other], eventCounts)).arrivals).toEqual([other]);
});

test('the store is asked once a second, and one that fails or hangs refuses nothing', async () => {
  const answers = [async () => FULL, () => Promise.reject(new Error('down')), () => new Promise(() => {})];
  let time = 0;
  const limit = new SessionLimit({ fullSessions: () => answers.shift()() }, () => time);
  const refused = [];
  for (time of [0, 999, 1000, 2000])
    refused.push((await limit.admit('p', [readTurnRecord(turn('full'))])).rejected.length);
  expect([refused, answers]).toEqual([[1, 1, 0, 0], []]);
});
