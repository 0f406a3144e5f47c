// Jaeger 1.31 takes no OTLP, so the same spans go to it as Zipkin's protobuf.
import protobuf from 'protobufjs';

const SCHEMA = `
  syntax = "proto3";
  message ListOfSpans { repeated Span spans = 1; }
  message Span {
    bytes trace_id = 1; bytes parent_span_id = 2; bytes span_id = 3; string name = 5;
    fixed64 timestamp = 6; uint64 duration = 7; Endpoint local_endpoint = 8; map<string, string> tags = 11;
  }
  message Endpoint { string service_name = 1; bytes ipv4 = 2; }
`;

const ListOfSpans = protobuf.parse(SCHEMA).root.lookupType('ListOfSpans');
const localEndpoint = { serviceName: 'bench', ipv4: Buffer.of(127, 0, 0, 1) };

export function encodeZipkinSpans(spans) {
  const wireSpans = spans.map(({ start, end, attributes, error, ...span }) => {
    const tags = Object.entries({ ...attributes, error }).filter(([, value]) => value !== undefined);
    return {
      ...span,
      timestamp: start * 1000,
      duration: (end - start) * 1000,
      localEndpoint,
      tags: Object.fromEntries(tags.map(([key, value]) => [key, String(value)])),
    };
  });
  return ListOfSpans.encode({ spans: wireSpans }).finish();
}
