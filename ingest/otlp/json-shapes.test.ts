import { expect, test } from 'vitest';
import { readJsonLogs } from './json-logs.ts';
import { readJsonTraces } from './json-traces.ts';

const IDS = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) };
const traces = (span, owner, group) => ({
  resourceSpans: [
    { ...owner, scopeSpans: [{ ...group, spans: [{ ...IDS, ...span }] }] },
    { scopeSpans: [{ spans: [IDS] }] },
  ],
});
const logs = (log) => ({ resourceLogs: [{ scopeLogs: [{ logRecords: [{ ...IDS, ...log }] }] }] });
const holding = (value) => ({ attributes: [{ key: 'a', value }] });

test('attributes are read from an object, wherever they stand', () => {
  const attributes = { text: 'a', typed: { intValue: '2' }, list: [1, 'b'], nested: { on: true, none: null } };
  const read = { attributes: { ...attributes, typed: 2 } };
  const span = { attributes, events: [{ attributes }], links: [{ ...IDS, attributes }] };
  const [{ event }] = readJsonTraces(traces(span, { resource: { attributes } }, { scope: { attributes } })).arrivals;
  expect(event).toMatchObject({ ...read, events: [read], links: [read], resource: read.attributes, scope: read });
  expect(readJsonLogs(logs({ attributes, body: attributes })).arrivals[0].event).toMatchObject({
    ...read,
    body: read.attributes,
  });
});

test.each([
  [holding({ arrayValue: [{ stringValue: 'x' }] }), { attributes: { a: ['x'] } }],
  [holding({ kvlistValue: { b: 1 } }), { attributes: { a: { b: 1 } } }],
  [holding({ doubleValue: 'many' }), { attributes: { a: 'many' } }],
  [holding({ text: 'x' }), { attributes: { a: { text: 'x' } } }],
  [
    { name: 7, status: 'ERROR' },
    { name: '7', status: { code: 2 } },
  ],
  [{ startTimeUnixNano: { low: -1, high: 1 } }, { start: '8589934591' }],
  [{ dropped_events_count: 2 }, { dropped: { events: 2 } }],
])('%j is read', (span, expected) => {
  expect(readJsonTraces(traces(span)).arrivals[0].event).toMatchObject(expected);
});

test.each([
  ['attributes', { attributes: 'a=1' }],
  ['attributes[0]', { attributes: [['a', 1]] }],
  ['attributes[0]', { attributes: [{ name: 'a', value: 1 }] }],
  ['attributes[0]', { attributes: [{ key: 'a', stringValue: 'x' }] }],
  ['kvlistValue', holding({ kvlistValue: 'x' })],
  ['name', { name: { text: 'x' } }],
  ['kind', { kind: 'LLM' }],
  ['status', { status: [2] }],
  ['code', { status: { code: 'broken' } }],
  ['parentSpanId', { parentSpanId: 'root' }],
  ['endTimeUnixNano', { endTimeUnixNano: 'noon' }],
  ['events', { events: { name: 'x' } }],
  ['links[0]', { links: ['x'] }],
  ['flags', { flags: 'sampled' }],
  ['resource', {}, { resource: 'shop' }],
  ['scope', {}, {}, { scope: 'library' }],
])('a wrong %s rejects its span by name, and no other', (name, ...parts) => {
  const { arrivals, rejected } = readJsonTraces(traces(...parts));
  expect([arrivals.length, rejected]).toEqual([
    1,
    [{ line: 1, message: expect.stringContaining(`Span 1: "${name}" is`) }],
  ]);
});

test('a log record is held to the same', () => {
  expect(readJsonLogs(logs({ severityNumber: 'SEVERITY_NUMBER_WARN2' })).arrivals[0].event.severity).toBe(14);
  for (const name of ['severityNumber', 'severityText', 'timeUnixNano', 'eventName', 'spanId', 'attributes'])
    expect(readJsonLogs(logs({ [name]: [1] })).rejected[0].message).toContain(`"${name}`);
});
