import { setTimeout as sleep } from 'node:timers/promises';
import type { Arrival, Rejection } from '../../ingest/batch.ts';
import type { Destination } from '../../ingest/import/destination.ts';
import type { ImportReport } from '../../ingest/import/index.ts';
import { MOST_EXPERIMENTS } from '../../ingest/import/store-destination.ts';
import { asExport } from '../../ingest/import/turnreel-files.ts';
import { Withholder } from '../../ingest/withhold.ts';
import { TurnreelError } from '../../lib/errors.ts';
import type { ExperimentList } from '../../lib/evals/api.ts';
import { Redactor } from '../../lib/redaction/redactor.ts';
import { MINUTE, SECOND } from '../../lib/units.ts';
import type { Connection } from '../commands/connection.ts';
import type { Config } from '../config.ts';

/** How long a server may answer 503. */
const PATIENCE = 2 * MINUTE;
const LONGEST_PAUSE = 5 * SECOND;

type Privacy = Pick<Config, 'redact' | 'content'>;
type Warn = (text: string) => void;

const hasCode = (error: unknown, code: TurnreelError['code']): error is TurnreelError =>
  error instanceof TurnreelError && error.code === code;

/** Makes a request, and again for as long as the server asks senders to wait. */
export async function patiently<T>(request: () => Promise<T>, warn: Warn, wait = sleep<void>): Promise<T> {
  for (let waited = 0, pause = 250; ; waited += pause, pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    try {
      return await request();
    } catch (error) {
      if (!hasCode(error, 'unavailable') || waited >= PATIENCE) throw error;
      if (waited === 0) warn(`Waiting to send again: ${error.message}`);
      await wait(pause);
    }
  }
}

/** Done here, since a running server's own --redact and --content may ask for less. */
function sendable(arrivals: Arrival[], { redact, content }: Privacy): Arrival[] {
  const redactor = new Redactor(redact);
  const withholder = content === 'none' ? new Withholder() : undefined;
  return arrivals.map((arrival) => {
    const event = redactor.event(arrival.event, arrival.address.id);
    return { ...arrival, event: withholder ? withholder.event(event) : event };
  });
}

/** Hands a file that the command has read to a server, a piece at a time. */
export function serverDestination(api: Connection, privacy: Privacy, warn: Warn): Destination {
  const post = <T>(path: string, body: string) => patiently(() => api.json<T>('POST', path, { body }), warn);

  async function send(arrivals: Arrival[]): Promise<Rejection[]> {
    const last = arrivals.at(-1);
    if (!last) return [];
    try {
      const { rejected, rejectedCount } = await post<ImportReport>('/v1/import?piece=true', asExport(arrivals));
      // The server's line numbers are those of the piece, and it lists only the first refusals.
      const line = arrivals[0]?.line ?? 1;
      return Array.from({ length: rejectedCount }, (_, i) => ({
        line,
        message: (rejected[i] ?? rejected[0])?.message ?? '',
      }));
    } catch (error) {
      if (!hasCode(error, 'too_large')) throw error;
      // Only a piece's last event of the file's own can have taken it past the limit.
      const largest = arrivals.findLast(({ line }) => line !== undefined) ?? last;
      const message = `An event of ${largest.address.id} is over 64 MiB, and was left out.`;
      return [...(await send(arrivals.filter((arrival) => arrival !== largest))), { line: largest.line ?? 1, message }];
    }
  }

  return {
    async experiments() {
      try {
        const { experiments } = await patiently(() => api.json<ExperimentList>('GET', '/api/experiments'), warn);
        const largestFirst = experiments.sort((a, b) => b.sessions - a.sessions);
        return largestFirst.slice(0, MOST_EXPERIMENTS).map(({ name }) => name);
      } catch (error) {
        // An ingest key may import, but not read.
        if (hasCode(error, 'forbidden')) return [];
        throw error;
      }
    },
    place: (requests) => post('/v1/import/places', JSON.stringify(requests)),
    store: (arrivals) => send(sendable(arrivals, privacy)),
    finish: (request) => post('/v1/import/receipt', JSON.stringify(request)),
  };
}
