import type { Period } from './api/reports.ts';
import { groupBy, recordOf, sumOf } from './collections.ts';
import { percentileRank } from './statistics.ts';
import { FINDING_KINDS, OUTCOMES, TOKEN_KINDS } from './vocabulary.ts';

/** What one session adds to the figures of its hour: `sessions` counts it under `key`, `amount` is summed. */
export interface Tally {
  measure: 'outcome' | 'finding' | 'tokens' | 'cost' | 'priced' | 'weight' | 'model' | 'unpriced' | 'latency' | 'tier';
  key: string;
  sessions: number;
  amount: number;
}

/** Latencies are counted in bins that each span 2%, so a bin's middle is within 1% of all that it holds. */
export const BIN_RATIO = 1.02;
export const SHORTEST_MS = 0.001;
const binOf = (ms: number) => Math.ceil(Math.log(Math.max(ms, SHORTEST_MS)) / Math.log(BIN_RATIO));
const middleOf = (bin: number) => (2 * BIN_RATIO ** bin) / (BIN_RATIO + 1);

export interface TalliedSession {
  outcome: string;
  findings: readonly string[];
  tokens: Period['tokens'];
  tokensPartial?: boolean;
  costUsd: number | null;
  costPartial: boolean;
  modelCosts: readonly (readonly [model: string, costUsd: number | null, lacksCalls?: boolean])[];
  latencyMs: number | null;
  senderWeight: number | null;
}

export function talliesOf({
  outcome,
  findings,
  tokens,
  tokensPartial,
  costUsd,
  costPartial,
  modelCosts,
  latencyMs,
  senderWeight,
}: TalliedSession): Tally[] {
  const tally = (measure: Tally['measure'], key: string, amount = 0): Tally => ({ measure, key, sessions: 1, amount });
  return [
    tally('outcome', outcome),
    tally('cost', costPartial ? 'partial' : 'whole', costUsd ?? 0),
    ...findings.map((kind) => tally('finding', kind)),
    ...Object.entries(tokens).flatMap(([kind, count]) => (count > 0 ? tally('tokens', kind, count) : [])),
    ...(tokensPartial ? [tally('tokens', 'partial')] : []),
    ...modelCosts.flatMap(([model, cost]) => (cost === null ? [] : tally('model', model, cost))),
    ...modelCosts.flatMap(([model, cost, lacksCalls]) => (cost === null || lacksCalls ? tally('unpriced', model) : [])),
    ...(latencyMs === null ? [] : [tally('latency', String(binOf(latencyMs)), latencyMs)]),
    ...(costUsd === null ? [] : [tally('priced', '')]),
    ...(senderWeight === null ? [] : [tally('weight', '', senderWeight)]),
  ];
}

type Bin = Pick<Tally, 'key' | 'sessions'>;

/** The bin that holds a percentile, and then those above it. */
function binsFrom(bins: readonly Bin[], percent: number): Bin[] {
  const ascending = bins.toSorted((a, b) => Number(a.key) - Number(b.key));
  let left = percentileRank(
    sumOf(bins, (bin) => bin.sessions),
    percent,
  );
  return ascending.filter(({ sessions }) => {
    left -= sessions;
    return left <= 0;
  });
}

function latencyPercentiles(bins: readonly Bin[]): Period['latencyMs'] {
  const at = (percent: number) => {
    const [bin] = binsFrom(bins, percent);
    return bin ? middleOf(Number(bin.key)) : null;
  };
  return { p50: at(50), p95: at(95), p99: at(99) };
}

/** As `slowThreshold`, to the bottom of a bin, which rounds towards keeping. */
export function slowThresholdOfBins(bins: readonly Bin[], percent: number): number | null {
  const [own, next] = binsFrom(bins, percent);
  const slow = own && own.sessions * 2 > sumOf(bins, (bin) => bin.sessions) ? next : own;
  // The edge itself belongs to the bin below.
  return slow ? BIN_RATIO ** (Number(slow.key) - 1) * (1 + 1e-12) : null;
}

export function periodOf(tallies: readonly Tally[]): Period {
  const byMeasure = groupBy(tallies, ({ measure }) => measure);
  const of = (measure: Tally['measure']) => byMeasure.get(measure) ?? [];
  const total = (measure: Tally['measure'], field: 'sessions' | 'amount') => (key: string) =>
    sumOf(of(measure), (tally) => (tally.key === key ? tally[field] : 0));
  const models = groupBy([...of('model'), ...of('unpriced')], ({ key }) => key);
  return {
    sessions: sumOf(of('outcome'), ({ sessions }) => sessions),
    outcomes: recordOf(OUTCOMES, total('outcome', 'sessions')),
    findings: recordOf(FINDING_KINDS, total('finding', 'sessions')),
    tokens: recordOf(TOKEN_KINDS, total('tokens', 'amount')),
    tokensPartial: total('tokens', 'sessions')('partial') > 0,
    costUsd: sumOf(of('cost'), ({ amount }) => amount),
    costPartial: of('cost').some(({ key }) => key === 'partial'),
    costByModel: [...models]
      .map(([model, own]) => ({
        model,
        costUsd: own[0]?.measure === 'model' ? sumOf(own, ({ amount }) => amount) : null,
        costPartial: own.some(({ measure }) => measure === 'unpriced'),
      }))
      .sort((a, b) => (b.costUsd ?? -1) - (a.costUsd ?? -1)),
    latencyMs: latencyPercentiles(of('latency')),
  };
}
