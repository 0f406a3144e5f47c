import protobuf from 'protobufjs';

/** The fields of OTLP's trace request that agents' spans use. */
const SCHEMA = `
  syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
  message Scope { string name = 1; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5; uint32 kind = 6;
    fixed64 start = 7; fixed64 end = 8; repeated KeyValue attributes = 9; Status status = 15;
  }
  message Status { string message = 2; uint32 code = 3; }
  message KeyValue { string key = 1; Value value = 2; }
  message Value { oneof value { string text = 1; bool flag = 2; int64 whole = 3; double real = 4; List list = 5; } }
  message List { repeated Value values = 1; }
`;

export const TraceRequest = protobuf.parse(SCHEMA).root.lookupType('Request');

function wireValue(value) {
  if (Array.isArray(value)) return { list: { values: value.map(wireValue) } };
  return typeof value === 'number' ? { whole: value } : { text: value };
}

const keyValues = (attributes) =>
  Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : { key, value: wireValue(value) }));

/** Times are in milliseconds, and `error` is a failed span's message. */
export function encodeSpans(spans) {
  const wireSpans = spans.map(({ start, end, attributes, error, ...span }) => ({
    ...span,
    start: `${start}000000`,
    end: `${end}000000`,
    attributes: keyValues(attributes),
    status: error ? { code: 2, message: error } : {},
  }));
  const resource = { attributes: keyValues({ 'service.name': 'bench', 'deployment.environment.name': 'test' }) };
  const scopeSpans = [{ scope: { name: 'turnreel-bench' }, spans: wireSpans }];
  return TraceRequest.encode({ resourceSpans: [{ resource, scopeSpans }] }).finish();
}
