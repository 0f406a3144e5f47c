import type { Summary } from '../../lib/api/session.ts';
import { type Query, textTerms } from '../../lib/query/parse.ts';
import { reasonsFromBits } from '../../lib/sampling/verdict.ts';
import { isoTime } from '../../lib/units.ts';
import type { Context } from '../sql/context.ts';
import { type SessionRow, tokensOf } from '../sql/tables.ts';
import { census } from './census.ts';

function summaryOf(row: SessionRow, keepBits: number): Summary {
  const { id, title, agent, userId, outcome, latencyMs, runCount, turnCount, modelCallCount, toolCallCount } = row;
  const { failedToolCallCount, lastTool, costUsd, costPartial, tier, pinned, experiment, taskId, trial } = row;
  const { modelCosts, ...details } = row.details;
  return {
    ...{ id, title, agent, userId, outcome, startedAt: isoTime(row.startedAt), latencyMs },
    ...{ runCount, turnCount, modelCallCount, toolCallCount, failedToolCallCount, lastTool },
    tokens: tokensOf(row),
    ...{ costUsd, costPartial, tier, pinned, experiment, taskId, trial },
    senderWeight: row.senderWeight,
    keptFor: reasonsFromBits(keepBits),
    partial: row.sampledOut && tier !== 'dropped',
    ...details,
  };
}

/** Answers for these rows only. */
export async function summarizer(
  { db, baselines }: Context,
  rows: SessionRow[],
): Promise<(row: SessionRow) => Summary> {
  const { keepBits } = await baselines.standingsOf(db, rows);
  return (row) => summaryOf(row, keepBits(row));
}

/** Says so when a text search could not look inside every session. */
export async function searchNotice(context: Context, project: string, query: Query): Promise<{ notice?: string }> {
  if (textTerms(query).length === 0) return {};
  const { cold, dropped } = (await census(context, project)).tiers;
  if (cold + dropped === 0) return {};
  return {
    notice: 'Text search reads the content of held and hot sessions, and only the titles of cold and dropped ones.',
  };
}
