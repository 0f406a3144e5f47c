/* What this process has counted since it started. Plain maps, so that a server nobody scrapes loads no library. */

export interface Sample {
  labels: Record<string, string>;
  value: number;
  /** For the parts of a histogram. */
  metricName?: string;
}

export interface Metric {
  name: string;
  help: string;
  type: 'counter' | 'gauge' | 'histogram';
  values: Sample[];
}

/** Callers pass labels from fixed sets. Should one not, further series are lumped together. */
const MOST_SERIES = 500;
const BUCKET_SECONDS = [0.005, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, Infinity];

abstract class Family<T> {
  protected readonly series = new Map<string, { labels: Sample['labels']; counted: T }>();

  constructor(
    protected readonly name: string,
    protected readonly help: string,
    private readonly labelNames: string[] = [],
  ) {
    if (labelNames.length === 0) this.at([]);
  }

  protected abstract zero(): T;

  protected at(values: string[]): T {
    const known = this.series.get(values.join('\n'));
    if (known) return known.counted;
    const bounded = this.series.size < MOST_SERIES ? values : values.map(() => 'other');
    const labels = Object.fromEntries(this.labelNames.map((name, place) => [name, bounded[place] ?? '']));
    const series = this.series.get(bounded.join('\n')) ?? { labels, counted: this.zero() };
    this.series.set(bounded.join('\n'), series);
    return series.counted;
  }
}

class Counter extends Family<{ value: number }> {
  protected zero() {
    return { value: 0 };
  }

  add(labels: string[], amount = 1): void {
    this.at(labels).value += amount;
  }

  read(): Metric {
    const values = [...this.series.values()].map(({ labels, counted }) => ({ labels, ...counted }));
    return { name: this.name, help: this.help, type: 'counter', values };
  }
}

class Durations extends Family<{ sum: number; buckets: { upTo: number; count: number }[] }> {
  protected zero() {
    return { sum: 0, buckets: BUCKET_SECONDS.map((upTo) => ({ upTo, count: 0 })) };
  }

  add(labels: string[], seconds: number): void {
    const counted = this.at(labels);
    counted.sum += seconds;
    for (const bucket of counted.buckets) if (seconds <= bucket.upTo) bucket.count++;
  }

  read(): Metric {
    const { name, help } = this;
    const values = [...this.series.values()].flatMap(({ labels, counted: { sum, buckets } }) => [
      ...buckets.map(({ upTo, count }) => ({
        metricName: `${name}_bucket`,
        labels: { ...labels, le: upTo === Infinity ? '+Inf' : String(upTo) },
        value: count,
      })),
      { metricName: `${name}_sum`, labels, value: sum },
      { metricName: `${name}_count`, labels, value: buckets.at(-1)?.count ?? 0 },
    ]);
    return { name, help, type: 'histogram', values };
  }
}

export const tally = {
  requests: new Counter('turnreel_requests_total', 'Requests answered', ['method', 'route', 'status']),
  durations: new Durations('turnreel_request_duration_seconds', 'Time until the reply begins', ['method', 'route']),
  receivedBytes: new Counter('turnreel_received_bytes_total', 'Accepted from senders, after decompression'),
  refusals: new Counter('turnreel_refusals_total', 'Requests refused whole', ['status']),
  rejected: new Counter('turnreel_rejected_records_total', 'Records and spans left out of accepted requests'),
  jobFailures: new Counter('turnreel_job_failures_total', 'Failures of background work', ['job']),
  alertMessages: new Counter('turnreel_alert_messages_total', 'Attempts to post to a webhook', ['kind', 'result']),
};

// Prometheus sees no increase in a series that is born above zero, and would miss the first overload.
tally.refusals.add(['503'], 0);
