import type { Json } from '../../lib/json/values.ts';
import type { Batch } from '../batch.ts';
import { type Layout, readJsonRecords } from './json-common.ts';
import { enumField, idField, readAttributes, readValue, textField, timeField } from './json-fields.ts';
import { logReader } from './logs.ts';

const LOG_LAYOUT: Layout = {
  resources: ['resourceLogs'],
  scopes: ['scopeLogs', 'instrumentationLibraryLogs'],
  records: 'logRecords',
  noun: 'Log record',
};

const LEVELS = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];
const SEVERITIES = ['UNSPECIFIED', ...LEVELS.flatMap((level) => ['', 2, 3, 4].map((grade) => `${level}${grade}`))];

export function readJsonLogs(document: Json): Batch {
  const arrivalOf = logReader();
  return readJsonRecords(document, LOG_LAYOUT, (log, resource, scope) => {
    const observedTime = timeField(log, 'observedTimeUnixNano');
    return arrivalOf({
      traceId: idField(log, 'traceId', 16),
      spanId: idField(log, 'spanId', 8),
      name: textField(log, 'eventName') ?? '',
      time: timeField(log, 'timeUnixNano'),
      observedTime: observedTime === '0' ? undefined : observedTime,
      severity: enumField(log, 'severityNumber', SEVERITIES) || undefined,
      severityText: textField(log, 'severityText'),
      body: readValue(log.body),
      attributes: readAttributes(log.attributes),
      resource,
      scope,
    });
  });
}
