import type { Attributes, Scope, SpanEvent, SpanLink, SpanNote } from '../../lib/model/events.ts';
import type { Batch } from '../batch.ts';
import { DELIMITED, eachRecord, FIXED32, FIXED64, tag, VARINT, type Wire } from './protobuf-common.ts';
import { collect, spanArrival } from './spans.ts';
import { droppedCounts } from './values.ts';

function readNote(wire: Wire): SpanNote {
  const note: SpanNote = { name: '', time: '0', attributes: {} };
  wire.fields(wire.end(), (next) => {
    if (next === tag(1, FIXED64)) note.time = wire.nanos();
    else if (next === tag(2, DELIMITED)) note.name = wire.text();
    else if (next === tag(3, DELIMITED)) wire.attribute(note.attributes);
    else return false;
  });
  return note;
}

function readLink(wire: Wire): SpanLink {
  const link: SpanLink = { traceId: '', spanId: '', traceState: undefined, attributes: {} };
  wire.fields(wire.end(), (next) => {
    if (next === tag(1, DELIMITED)) link.traceId = wire.hex();
    else if (next === tag(2, DELIMITED)) link.spanId = wire.hex();
    else if (next === tag(3, DELIMITED)) link.traceState = wire.text() || undefined;
    else if (next === tag(4, DELIMITED)) wire.attribute(link.attributes);
    else return false;
  });
  return link;
}

function readStatus(wire: Wire): SpanEvent['status'] {
  const status: SpanEvent['status'] = { code: 0, message: undefined };
  wire.fields(wire.end(), (next) => {
    if (next === tag(2, DELIMITED)) status.message = wire.text() || undefined;
    else if (next === tag(3, VARINT)) status.code = wire.reader.uint32();
    else return false;
  });
  return status;
}

function readSpan(wire: Wire, resource: Attributes, scope: Scope): SpanEvent {
  const { reader } = wire;
  const span: SpanEvent = {
    type: 'span',
    traceId: '',
    spanId: '',
    parentSpanId: undefined,
    name: '',
    kind: 0,
    start: '0',
    end: '0',
    status: { code: 0 },
    traceState: undefined,
    flags: undefined,
    attributes: {},
    events: undefined,
    links: undefined,
    dropped: undefined,
    resource,
    scope,
  };
  const notes: SpanNote[] = [];
  const links: SpanLink[] = [];
  let droppedAttributes = 0;
  let droppedEvents = 0;
  let droppedLinks = 0;
  wire.fields(wire.end(), (next) => {
    if (next === tag(9, DELIMITED)) wire.attribute(span.attributes);
    else if (next === tag(1, DELIMITED)) span.traceId = wire.hex();
    else if (next === tag(2, DELIMITED)) span.spanId = wire.hex();
    else if (next === tag(3, DELIMITED)) span.traceState = wire.text() || undefined;
    else if (next === tag(4, DELIMITED)) span.parentSpanId = wire.hex();
    else if (next === tag(5, DELIMITED)) span.name = wire.text();
    else if (next === tag(6, VARINT)) span.kind = reader.uint32();
    else if (next === tag(7, FIXED64)) span.start = wire.nanos();
    else if (next === tag(8, FIXED64)) span.end = wire.nanos();
    else if (next === tag(10, VARINT)) droppedAttributes = reader.uint32();
    else if (next === tag(11, DELIMITED)) notes.push(readNote(wire));
    else if (next === tag(12, VARINT)) droppedEvents = reader.uint32();
    else if (next === tag(13, DELIMITED)) links.push(readLink(wire));
    else if (next === tag(14, VARINT)) droppedLinks = reader.uint32();
    else if (next === tag(15, DELIMITED)) span.status = readStatus(wire);
    else if (next === tag(16, FIXED32)) span.flags = reader.fixed32() || undefined;
    else return false;
  });
  if (notes.length > 0) span.events = notes;
  if (links.length > 0) span.links = links;
  span.dropped = droppedCounts(droppedAttributes, droppedEvents, droppedLinks);
  return span;
}

export function readProtobufTraces(body: Buffer): Batch {
  const batch: Batch = { arrivals: [], rejected: [] };
  eachRecord(body, (wire, resource, scope) =>
    collect(batch, 'Span', () => spanArrival(readSpan(wire, resource, scope))),
  );
  return batch;
}
