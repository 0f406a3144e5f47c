import type { Json, JsonObject } from '../../lib/json/values.ts';
import type { Attributes, Scope, SpanEvent, SpanLink, SpanNote } from '../../lib/model/events.ts';
import type { Batch } from '../batch.ts';
import { type Layout, readJsonRecords } from './json-common.ts';
import {
  countField,
  enumField,
  idField,
  listField,
  objectField,
  readAttributes,
  textField,
  timeField,
} from './json-fields.ts';
import { spanArrival } from './spans.ts';
import { droppedCounts } from './values.ts';

/** Tempo and older collectors use the second names. */
export const TRACE_LAYOUT: Layout = {
  resources: ['resourceSpans', 'batches'],
  scopes: ['scopeSpans', 'instrumentationLibrarySpans'],
  records: 'spans',
  noun: 'Span',
};

const KINDS = ['UNSPECIFIED', 'INTERNAL', 'SERVER', 'CLIENT', 'PRODUCER', 'CONSUMER'];
const STATUS_CODES = ['UNSET', 'OK', 'ERROR'];

function readNote(note: JsonObject): SpanNote {
  return {
    name: textField(note, 'name') ?? '',
    time: timeField(note, 'timeUnixNano'),
    attributes: readAttributes(note.attributes),
  };
}

function readLink(link: JsonObject): SpanLink {
  return {
    traceId: idField(link, 'traceId', 16) ?? '',
    spanId: idField(link, 'spanId', 8) ?? '',
    traceState: textField(link, 'traceState'),
    attributes: readAttributes(link.attributes),
  };
}

function readSpan(span: JsonObject, resource: Attributes, scope: Scope): SpanEvent {
  const status = /^(?:string|number)$/.test(typeof span.status)
    ? { code: span.status ?? 0 }
    : (objectField(span, 'status') ?? {});
  const notes = listField(span, 'events');
  const links = listField(span, 'links');
  const dropped = (what: string) => countField(span, `dropped${what}Count`);
  return {
    type: 'span',
    traceId: textField(span, 'traceId') ?? '',
    spanId: textField(span, 'spanId') ?? '',
    parentSpanId: idField(span, 'parentSpanId', 8),
    name: textField(span, 'name') ?? '',
    kind: enumField(span, 'kind', KINDS),
    start: timeField(span, 'startTimeUnixNano'),
    end: timeField(span, 'endTimeUnixNano'),
    status: { code: enumField(status, 'code', STATUS_CODES), message: textField(status, 'message') },
    traceState: textField(span, 'traceState'),
    flags: countField(span, 'flags') || undefined,
    attributes: readAttributes(span.attributes),
    events: notes.length > 0 ? notes.map(readNote) : undefined,
    links: links.length > 0 ? links.map(readLink) : undefined,
    dropped: droppedCounts(dropped('Attributes'), dropped('Events'), dropped('Links')),
    resource,
    scope,
  };
}

export function readJsonTraces(document: Json): Batch {
  return readJsonRecords(document, TRACE_LAYOUT, (span, resource, scope) =>
    spanArrival(readSpan(span, resource, scope)),
  );
}
