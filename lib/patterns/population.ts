import type { Summary } from '../api/session.ts';
import { distinct, groupBy } from '../collections.ts';
import { anyOf, boundTerm, FAILED, fieldTerm } from '../query/write.ts';
import { percentile } from '../statistics.ts';
import type { PatternTarget } from './api.ts';

type Session = Pick<Summary, 'agent' | 'outcome' | 'failed' | 'latencyMs'>;

/** The sessions that can be compared, and which of them failed or were slow. */
export interface Population<T> {
  sessions: T[];
  isAffected(session: T): boolean;
  /** Query terms that tell these affected sessions from unaffected ones. */
  termsFor(affected: T[]): string;
}

/** With fewer, an agent's P90 is merely its slowest session. */
const LEAST_TIMED = 10;

const ENDINGS = ['success', 'failure', 'abandoned'];

function failedPopulation<T extends Session>(sessions: T[]): Population<T> {
  return {
    sessions: sessions.filter(({ failed, outcome }) => failed || ENDINGS.includes(outcome)),
    isAffected: ({ failed }) => failed,
    termsFor: () => FAILED,
  };
}

/** The least latency that is slow. If the median session has that latency too, it does not count as slow. */
function slowFrom(sessions: Session[]): number {
  const latencies = sessions.flatMap(({ latencyMs }) => latencyMs ?? []).sort((a, b) => a - b);
  const median = percentile(latencies, 50) ?? 0;
  const p90 = percentile(latencies, 90) ?? 0;
  return latencies.find((latency) => latency >= p90 && latency > median) ?? Infinity;
}

function slowPopulation<T extends Session>(sessions: T[]): Population<T> {
  const timed = sessions.filter(({ latencyMs, outcome }) => latencyMs !== null && outcome !== 'running');
  const agents = [...groupBy(timed, ({ agent }) => agent)].filter(([, own]) => own.length >= LEAST_TIMED);
  const thresholds = new Map(agents.map(([agent, own]) => [agent, slowFrom(own)]));
  const termsOf = ({ agent }: T) =>
    `${fieldTerm('agent', agent)} ${boundTerm('latency', '>=', thresholds.get(agent) ?? 0)}`;
  return {
    sessions: timed.filter(({ agent }) => thresholds.has(agent)),
    isAffected: ({ agent, latencyMs }) => (latencyMs ?? 0) >= (thresholds.get(agent) ?? Infinity),
    termsFor: (affected) => `${anyOf(distinct(affected.map(termsOf)).sort())} -outcome:running`,
  };
}

export function populationOf<T extends Session>(sessions: T[], target: PatternTarget): Population<T> {
  return target === 'failed' ? failedPopulation(sessions) : slowPopulation(sessions);
}
