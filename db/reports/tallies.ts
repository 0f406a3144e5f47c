import { type Tally, talliesOf } from '../../lib/rollup.ts';
import { type SessionRow, tokensOf } from '../sql/tables.ts';

/** What a listed session adds to the rollups of its hour. */
export function talliesOfRow(row: Omit<SessionRow, 'key'>): Tally[] {
  const { outcome, costUsd, latencyMs, senderWeight, tokensPartial } = row;
  const { findings, modelCosts } = row.details;
  const costPartial = row.costPartial || (costUsd === null && row.modelCallCount > 0);
  const tokens = tokensOf(row);
  return talliesOf({
    outcome,
    costUsd,
    costPartial,
    latencyMs,
    senderWeight,
    findings,
    modelCosts,
    tokens,
    tokensPartial,
  });
}
