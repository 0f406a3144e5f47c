import { describe, expect, test } from 'vitest';
import { imported, ndjson } from '../../test/import.ts';

const first = { session_id: 's', turn: 1, input: 'Où est le café ?', response: '東京' };
const second = { session_id: 's', turn: 2, response: 'Done' };
const clean = ndjson(first, second);

describe('turn records', () => {
  test.each([
    ['a byte order mark', `\ufeff${clean}`],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['CRLF and blank lines', `\r\n${clean.replaceAll('\n', '\r\n \r\n')}`],
    ['files joined end to end', `\ufeff${ndjson(first)}\ufeff${ndjson(second)}`],
    ['an indented array', JSON.stringify([first, second], null, 2)],
  ])('are read with %s', async (_, file) => {
    const { report, turns, session } = await imported(file);
    expect(report).toMatchObject({ format: 'turn-records', sessions: 1, rejected: [], rejectedCount: 0 });
    expect(turns).toMatchObject([{ input: first.input, response: '東京' }, { response: 'Done' }]);
    expect(session.keptFor).toContain('import');
  });

  test.each([
    ['a cut-off last line', `${ndjson(second)}{"session_id":"s","tu`, /ends in the middle/],
    ['an array cut between items', `[${JSON.stringify(second)},`, /ends in the middle/],
    ['a line in Latin-1', Buffer.from(ndjson(second, first), 'latin1'), /not UTF-8/],
    ['a bad field', ndjson(second, { ...first, turn: 'one' }), /turn must be a number/],
    ['deep nesting', `${ndjson(second)}{"session_id":"s","x":${'['.repeat(300)}${']'.repeat(300)}}\n`, /nests deeper/],
  ])('%s is named, and the rest is kept', async (_, file, cause) => {
    const { report, turns } = await imported(file);
    expect(report.rejected).toEqual([{ line: 2, message: expect.stringMatching(cause) }]);
    expect(turns).toHaveLength(1);
  });

  test('may have feedback between them', async () => {
    const { store } = await imported(ndjson({ session_id: 's', value: 'down', turn: 2 }, first, second));
    expect(await store.session('s')).toMatchObject({ turns: [{}, {}], feedback: [{ value: 'down', turn: 2 }] });
  });

  test('join an experiment without being stored twice', async () => {
    const { store } = await imported(clean);
    const { session } = await imported(clean, { store, experiment: 'a' });
    expect(session).toMatchObject({ experiment: 'a', turnCount: 2 });
  });

  test('a flood of bad lines is cut short', async () => {
    const { report } = await imported(clean + 'x\n'.repeat(11_000));
    expect(report.rejected).toHaveLength(101);
    expect(report.rejected.at(-1).message).toMatch(/Reading stopped/);
  });
});

test.each([
  ['a,b\n1,2\n', /no known format.*otlp-json.*turn-records/],
  ['{"sessionId":"s","level":"info"}', /no known format/],
  [' \n', /is empty/],
  ['[]', /is empty/],
  ['{"resourceSpans":[{"scopeSp', /ends in the middle/],
  [Buffer.from(clean, 'utf16le'), /UTF-16 with a byte order mark/],
  ['{"turn":1,"input":"Hi"}', /Nothing was imported. Line 1: session_id is missing/],
])('%j is refused', async (file, cause) => {
  await expect(imported(file)).rejects.toThrow(cause);
});

test.each([
  ['PK\x03\x04\n{"session_id":"s","turn":1}\n', 'viewer', /^The file is a zip archive. Unpack it, and drop/],
  [`${'a.json'.padEnd(257, '\0')}ustar\n{"session_id":"s","turn":1}`, 'command', /tar archive.*import the folder/],
  ['\x89PNG\r\n\x1a\n', 'http', /^The file is a PNG image/],
  ['\x01\x02\xfe\xfd', 'http', /^The file is binary data/],
  ['{"input":"Hi","response":"Hello"}', 'viewer', /session_id is missing. Add a "session_id" to each record.$/],
  ['{"turn":1,"input":"Hi"}', 'http', /\?session_id=/],
  ['{"session":{"id":"s"},"turns":[]}', 'viewer', /Choose Events in the Export menu/],
  ['{"session":{"id":"s"},"turns":[]}', 'command', /turnreel export --format events/],
])('%j, given in the %s, is refused in words that fit there', async (file, givenIn, cause) => {
  await expect(imported(Buffer.from(file, 'latin1'), { givenIn })).rejects.toThrow(cause);
});

test.each([
  ['turn records', { session_id: 's', turn: 1, tool_call: { name: 'search' } }],
  ['a message list', [{ role: 'user', content: 'Still there?' }]],
])('a file of %s that stops short has ended', async (_, file) => {
  expect((await imported(file)).session.outcome).toBe('incomplete');
});

describe('OTLP JSON', () => {
  const attributes = [
    { key: 'gen_ai.operation.name', value: { stringValue: 'chat' } },
    { key: 'session.id', value: { stringValue: 's' } },
  ];
  const group = (n) => [
    { scopeSpans: [{ spans: [{ traceId: String(n).repeat(32), spanId: '1'.repeat(16), name: 'chat', attributes }] }] },
  ];
  const one = group(1);
  const two = group(2);

  test.each([
    ['one request', { resourceSpans: [...one, ...two] }],
    ['an array of requests', [{ resourceSpans: one }, { resource_spans: two }]],
    ["the Collector's lines", ndjson({ resourceMetrics: [] }, { resourceSpans: one }, { resourceSpans: two })],
    ["Tempo's batches", { batches: [...one, ...two] }],
    ["Tempo's wrapped trace", { trace: { resourceSpans: [...one, ...two] } }],
  ])('is read as %s', async (_, file) => {
    const { report, session } = await imported(file, { experiment: 'a' });
    expect(report).toMatchObject({ format: 'otlp-json', sessions: 1, rejected: [] });
    expect(session).toMatchObject({ id: 's', modelCallCount: 2, experiment: 'a' });
  });

  test('may hold spans and logs together', async () => {
    const logRecords = [{ traceId: '1'.repeat(32), body: { stringValue: 'kept' } }, { body: { stringValue: 'stray' } }];
    const { report, store } = await imported({ resourceSpans: one, resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
    expect(await store.exported('s')).toContain('"body":"kept"');
    expect(report.rejected).toMatchObject([{ message: expect.stringContaining('neither a trace id') }]);
  });
});
