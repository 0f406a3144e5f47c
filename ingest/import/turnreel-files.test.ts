import { describe, expect, test } from 'vitest';
import { assemble } from '../../lib/assembly/assemble.ts';
import { skeletonOf } from '../../lib/assembly/skeleton.ts';
import { unpack } from '../../lib/pack/pack.ts';
import { assembly, T0 } from '../../test/events.ts';
import { imported, ndjson } from '../../test/import.ts';
import { openStore } from '../../test/store.ts';
import { demoRequests } from '../demo/index.ts';
import { storingOnly } from './destination.ts';
import { importFile } from './index.ts';

const header = (format, session = 's', version = 1) => ({ format: `turnreel-${format}`, version, session });
const turn = (response, session = 's') => ({
  type: 'turn',
  id: 't',
  record: { session_id: session, turn: 1, response },
});
const figures = ({ tier, keptFor, partial, ...rest }) => rest;

async function demoStore() {
  const store = openStore();
  for (const { body } of demoRequests({ now: T0 }).requests)
    await importFile([Buffer.from(body)], {}, storingOnly(store.append));
  await store.writer.catchUp();
  return { store, summaries: await store.list() };
}

test('exports and segments import as the same sessions, and as a resend where they came from', async () => {
  const { store, summaries } = await demoStore();
  const ids = summaries.slice(0, 25).map(({ id }) => id);
  const exports = (await Promise.all(ids.map(store.exported))).join('');
  let segment = '';
  for (const id of ids) segment += ndjson(header('segment', id)) + (await store.reader.getPack('default', id)).packed;

  for (const file of [exports, segment]) {
    const copy = await imported(file);
    expect(copy.report).toMatchObject({ sessions: ids.length, rejected: [] });
    expect((await Promise.all(ids.map(copy.store.exported))).join('')).toBe(exports);
  }
  expect((await imported(exports, { store })).summaries.map(figures)).toEqual(summaries.map(figures));
}, 60_000);

test('the skeleton of any session imports with its figures', async () => {
  const { store, summaries } = await demoStore();
  let file = '';
  for (const { id } of summaries) {
    const events = unpack((await store.reader.getPack('default', id)).packed);
    const session = assemble(events, assembly);
    file += ndjson(header('export', id), ...skeletonOf(session, events).map((event) => event.read()));
  }
  const copy = await imported(file);
  expect(copy.report.rejected).toEqual([]);
  expect((await copy.store.stats()).tokens).toEqual((await store.stats()).tokens);
}, 60_000);

test.each(['export', 'segment'])('a newer %s is refused', async (format) => {
  await expect(imported(ndjson(header(format, 's', 2), turn('Hi')))).rejects.toThrow(/newer Turnreel.*Upgrade/);
});

test.each([
  [{ type: 'span', traceId: 'xyz' }, /traceId/],
  [{ type: 'turn', id: 'x', record: { session_id: 's', model_call: {} } }, /turn is missing/],
  [{ type: 'feedback', id: 'x' }, /value/],
  [{ type: 'skeleton', step: { id: 'x', calls: 'many' } }, /step.calls/],
  [{ type: 'skeleton', step: { id: 'x', start: 1e300 } }, /step.start/],
  [
    { type: 'skeleton', step: { id: 'x', input: [{ role: 'user', parts: [{ type: 'text', content: 'Hi' }] }] } },
    /no content/,
  ],
  [null, /no event/],
])('the event %j is refused', async (event, cause) => {
  const { report, turns, store } = await imported(ndjson(header('export'), event, turn('Hi')));
  expect(report.rejected).toEqual([{ line: 2, message: expect.stringMatching(cause) }]);
  expect([turns.length, store.errors]).toEqual([1, []]);
});

describe('a damaged pack costs only its session', () => {
  const doubling = (seed) => [
    [seed],
    ...Array.from({ length: 40 }, (_, i) => Array(2).fill([i, 0, seed.length * 2 ** i])),
  ];
  test.each([
    ['a missing text', ndjson(turn('@@3')), /refers to text 3/],
    ['a copy past the end', ndjson(['abc'], [[0, 2, 5]], turn('@@1')), /past the end/],
    ['a recipe of another shape', ndjson([{}], turn('@@0')), /not a list of strings/],
    ['a text that is no event', ndjson(['abc'], 0), /not an event/],
    ['a line that is not JSON', `["ab\n${ndjson(['other'], turn('@@0'))}`, /not valid JSON/],
    ['a text that doubles', ndjson(...doubling('x'.repeat(1000))), /expands/],
    ['pieces that double', ndjson(...doubling('x')), /expands/],
  ])('%s', async (_, pack, cause) => {
    const file = ndjson(header('segment')) + pack + ndjson(header('segment', 'good'), ['Fine'], turn('@@0', 'good'));
    const { report, summaries, turns } = await imported(file);
    expect(report.rejected).toMatchObject([{ message: expect.stringMatching(cause) }]);
    expect([summaries.length, turns[0].response]).toEqual([1, 'Fine']);
  });
});
