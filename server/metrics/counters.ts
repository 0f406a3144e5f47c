import { Counter, Histogram } from 'prom-client';

const counter = <Label extends string>(name: string, help: string, ...labelNames: Label[]) =>
  new Counter({ name, help, labelNames, registers: [] });

/** What this process has counted since it started. Every label must come from a fixed set, and never from a client. */
export const counters = {
  requests: counter('turnreel_requests_total', 'Requests answered', 'method', 'route', 'status'),
  durations: new Histogram({
    name: 'turnreel_request_duration_seconds',
    help: 'Time until the reply begins',
    labelNames: ['method', 'route'],
    buckets: [0.005, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [],
  }),
  receivedBytes: counter('turnreel_received_bytes_total', 'Accepted from senders, after decompression'),
  refusals: counter('turnreel_refusals_total', 'Requests refused whole', 'status'),
  rejected: counter('turnreel_rejected_records_total', 'Records and spans left out of accepted requests'),
  jobFailures: counter('turnreel_job_failures_total', 'Failures of background work', 'job'),
  alertMessages: counter('turnreel_alert_messages_total', 'Attempts to post to a webhook', 'kind', 'result'),
};

// Prometheus sees no increase in a series that is born above zero, and would miss the first overload.
counters.refusals.inc({ status: 503 }, 0);
