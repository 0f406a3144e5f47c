import { asAmount, asText, type Json } from '../../lib/json/values.ts';
import type { Batch } from '../batch.ts';
import { eachJsonRecord, field, type Layout, readAttributes, readNanos, readValue } from './json-common.ts';
import { logReader } from './logs.ts';
import { collect } from './spans.ts';

const LOG_LAYOUT: Layout = {
  resources: ['resourceLogs'],
  scopes: ['scopeLogs', 'instrumentationLibraryLogs'],
  records: 'logRecords',
};

export function readJsonLogs(document: Json): Batch {
  const batch: Batch = { arrivals: [], rejected: [] };
  const arrivalOf = logReader();
  eachJsonRecord(document, LOG_LAYOUT, (log, resource, scope) =>
    collect(batch, 'Log record', () => {
      const observedTime = readNanos(field(log, 'observedTimeUnixNano'));
      return arrivalOf({
        traceId: asText(field(log, 'traceId')),
        spanId: asText(field(log, 'spanId')),
        name: asText(field(log, 'eventName')) ?? '',
        time: readNanos(field(log, 'timeUnixNano')),
        observedTime: observedTime === '0' ? undefined : observedTime,
        severity: asAmount(field(log, 'severityNumber')) || undefined,
        severityText: asText(field(log, 'severityText')),
        body: readValue(log.body),
        attributes: readAttributes(log.attributes),
        resource,
        scope,
      });
    }),
  );
  return batch;
}
