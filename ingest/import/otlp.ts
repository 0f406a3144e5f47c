import { invalid } from '../../lib/errors.ts';
import { asObject, type Json, type JsonObject } from '../../lib/json/values.ts';
import { readJsonSignals } from '../otlp/json.ts';
import { MAX_OTLP_NESTING } from '../otlp/json-common.ts';
import { field } from '../otlp/json-fields.ts';
import { TRACE_LAYOUT } from '../otlp/json-traces.ts';
import { type Format, itemsOf, readEach } from './format.ts';

/** The Collector writes metrics to the same file as spans and logs. They are passed over. */
const SIGNALS = [...TRACE_LAYOUT.resources, 'resourceLogs', 'resourceMetrics'];

function requestIn(value: Json): JsonObject | undefined {
  // Tempo's API wraps a request in "trace", and Jaeger's in "result".
  const outer = asObject(value);
  return [outer, asObject(outer?.trace), asObject(outer?.result)].find(
    (request) => request && SIGNALS.some((name) => Array.isArray(field(request, name))),
  );
}

export const otlpJson: Format = {
  name: 'otlp-json',
  maxNesting: MAX_OTLP_NESTING,
  recognises: (value) => itemsOf(value).some(requestIn),
  open: (context) => ({
    add: (value) =>
      readEach(itemsOf(value), context, function* (item) {
        const request = requestIn(item);
        if (!request) throw invalid('This is no OTLP request. It needs an array under resourceSpans or resourceLogs.');
        const { arrivals, rejected } = readJsonSignals(request);
        for (const { message } of rejected) context.reject(message);
        yield* arrivals;
      }),
  }),
};
