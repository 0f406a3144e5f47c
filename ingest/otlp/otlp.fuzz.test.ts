import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capturedScenarios } from '../../test/captures.ts';
import { otlpJson, span } from '../../test/events.ts';
import { awkwardJson, expectUsable, fuzzing, mutatedBytes, mutatedJson, readOrRefuse } from '../../test/fuzz.ts';
import { numbered, readItems } from '../json-items.ts';
import { readLangfuseEvent, readLangfuseScore } from '../langfuse-scores.ts';
import { readOpenAiAgentsBatch } from '../openai-agents.ts';
import { readJsonSignals } from './json.ts';
import { parseOtlpJson } from './json-common.ts';
import { readProtobufLogs } from './protobuf-logs.ts';
import { readProtobufTraces } from './protobuf-traces.ts';

const scenarios = capturedScenarios();
const bodies = (type, route) =>
  scenarios
    .flat()
    .flatMap(({ path, contentType, body }) => (contentType.includes(type) && route.test(path) ? body : []));
const documents = (route) => bodies('json', route).map((body) => JSON.parse(body));
const each = (read) => (document) => readItems(numbered([document].flat()), read);

const OTLP = /(traces|logs)$/;
const A_LOG = {
  traceId: 'a'.repeat(32),
  timeUnixNano: '1',
  body: { kvlistValue: { values: [{ key: 'a', value: { intValue: 1 } }] } },
};
const SMALL = [
  otlpJson(span({ id: 1, list: [1.5, true, { a: 'b' }], error: 'x', events: [{ name: 'e' }] })),
  { resourceLogs: [{ scopeLogs: [{ scope: { name: 's' }, logRecords: [A_LOG] }] }] },
];

test.each([
  ['protobuf spans', 30, mutatedBytes(bodies('protobuf', /traces$/)), readProtobufTraces],
  ['protobuf logs', 30, mutatedBytes(bodies('protobuf', /logs$/)), readProtobufLogs],
  ['any bytes as spans', 65, fc.uint8Array({ max: 30 }).map(Buffer.from), readProtobufTraces],
  ['OTLP/JSON', 15, mutatedJson(documents(OTLP)), readJsonSignals],
  ['a small OTLP/JSON request', 65, mutatedJson(SMALL), readJsonSignals],
  ['OTLP/JSON text', 20, mutatedBytes(bodies('json', OTLP)), (body) => readJsonSignals(parseOtlpJson(body))],
  ['OpenAI Agents traces', 20, mutatedJson(documents(/ingest$/)), readOpenAiAgentsBatch],
  ['Langfuse scores', 30, mutatedJson(documents(/scores$/)), each(readLangfuseScore)],
  ['Langfuse batches', 30, mutatedJson(documents(/ingestion$/).map(({ batch }) => batch)), each(readLangfuseEvent)],
])('%s, damaged, are refused or usable', (_, runs, inputs, read) => {
  fc.assert(
    fc.property(inputs, (input) => expectUsable(readOrRefuse(() => read(input))?.arrivals)),
    fuzzing(runs),
  );
});

test('attributes come through OTLP/JSON as they were', () => {
  const leaf = fc.oneof(fc.string({ unit: 'binary' }), fc.boolean(), fc.maxSafeInteger(), fc.constant(0.25));
  const value = fc.oneof(leaf, fc.array(leaf), fc.dictionary(fc.string({ minLength: 1 }), fc.array(leaf)));
  fc.assert(
    fc.property(value, (held) => {
      const sent = span({ id: 1, held });
      const [{ event }] = readJsonSignals(parseOtlpJson(Buffer.from(JSON.stringify(otlpJson(sent))))).arrivals;
      expect(JSON.stringify(event.attributes)).toBe(JSON.stringify(sent.attributes));
    }),
    fuzzing(30),
  );
});

function eventsOf({ path, contentType, body }) {
  if (!OTLP.test(path)) return [];
  const read = path.endsWith('logs') ? readProtobufLogs : readProtobufTraces;
  return (contentType.includes('json') ? readJsonSignals(JSON.parse(body)) : read(body)).arrivals.map(
    ({ event }) => event,
  );
}

const sessions = scenarios.map((requests) => requests.flatMap(eventsOf)).filter((events) => events.length > 0);
const asArrivals = (events) => events.map((event) => ({ event }));

test("dialects and assembly take real senders' attributes with any values", () => {
  const damaged = fc
    .constantFrom(...sessions)
    .chain((events) =>
      mutatedJson([events.map(({ attributes }) => attributes)], 30).map((all) =>
        events.map((event, i) => ({ ...event, attributes: Object(all?.[i]) === all?.[i] ? { ...all[i] } : {} })),
      ),
    );
  fc.assert(
    fc.property(damaged, (events) => expectUsable(asArrivals(events))),
    fuzzing(15),
  );
});

test("dialects and assembly take any mixture of senders' attributes, in any tree", () => {
  const real = sessions.flat().flatMap(({ attributes }) => Object.entries(attributes));
  const known = fc.constantFrom(
    ...new Map(real.map((entry) => [`${entry[0]} ${String(entry[1]).slice(0, 8)}`, entry])).values(),
  );
  const attribute = fc.oneof(
    known,
    fc.tuple(known, awkwardJson).map(([[key], value]) => [key, value]),
  );
  const shape = fc.record({
    parent: fc.nat(5),
    at: fc.nat(3),
    attributes: fc.array(attribute, { maxLength: 40, size: 'max' }),
  });
  fc.assert(
    fc.property(fc.array(shape, { maxLength: 5 }), (shapes) => {
      const spans = shapes.map(({ attributes, ...place }, i) => ({
        ...span({ id: i + 1, ...place }),
        attributes: Object.fromEntries(attributes),
      }));
      expectUsable(asArrivals(spans));
    }),
    fuzzing(20),
  );
});
