import type { Attributes, Scope } from '../../lib/model/events.ts';
import type { Batch } from '../batch.ts';
import { logReader, type SentLog } from './logs.ts';
import { DELIMITED, eachRecord, FIXED64, tag, VARINT, type Wire } from './protobuf-common.ts';
import { collect } from './spans.ts';

function readLog(wire: Wire, resource: Attributes, scope: Scope): SentLog {
  const log: SentLog = {
    traceId: undefined,
    spanId: undefined,
    name: '',
    time: '0',
    observedTime: undefined,
    severity: undefined,
    severityText: undefined,
    body: null,
    attributes: {},
    resource,
    scope,
  };
  wire.fields(wire.end(), (next) => {
    if (next === tag(1, FIXED64)) log.time = wire.nanos();
    else if (next === tag(2, VARINT)) log.severity = wire.reader.uint32() || undefined;
    else if (next === tag(3, DELIMITED)) log.severityText = wire.text() || undefined;
    else if (next === tag(5, DELIMITED)) log.body = wire.value(1);
    else if (next === tag(6, DELIMITED)) wire.attribute(log.attributes);
    else if (next === tag(9, DELIMITED)) log.traceId = wire.hex();
    else if (next === tag(10, DELIMITED)) log.spanId = wire.hex();
    else if (next === tag(11, FIXED64)) log.observedTime = wire.nanos();
    else if (next === tag(12, DELIMITED)) log.name = wire.text();
    else return false;
  });
  return log;
}

export function readProtobufLogs(body: Buffer): Batch {
  const batch: Batch = { arrivals: [], rejected: [] };
  const arrivalOf = logReader();
  eachRecord(body, (wire, resource, scope) =>
    collect(batch, 'Log record', () => arrivalOf(readLog(wire, resource, scope))),
  );
  return batch;
}
