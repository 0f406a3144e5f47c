import type { Digest } from '../../lib/assembly/digest.ts';
import type { SessionRow } from '../sql/tables.ts';

/* A session's digest, as a row. */

/** The part of a row that its events do not decide. */
export type Lifecycle = Pick<
  SessionRow,
  | 'project'
  | 'id'
  | 'tier'
  | 'verdict'
  | 'draw'
  | 'pinned'
  | 'imported'
  | 'firstEventAt'
  | 'lastEventAt'
  | 'resentRecords'
>;

export type SegmentPlace = Pick<SessionRow, 'segmentKey' | 'segmentOffset' | 'segmentLength'>;

export function sessionRowOf(
  lifecycle: Lifecycle,
  place: SegmentPlace | undefined,
  { listed, figures, evidence, sampledOut }: Digest,
  idle: boolean,
): Omit<SessionRow, 'key' | 'version' | 'parts' | 'packBytes'> {
  const { tokens, models, modelCosts, traceIds, findings, tags, strip, problem, activity } = figures;
  return {
    project: lifecycle.project,
    id: lifecycle.id,
    tier: lifecycle.tier,
    verdict: lifecycle.verdict,
    draw: lifecycle.draw,
    pinned: lifecycle.pinned,
    imported: lifecycle.imported,
    firstEventAt: lifecycle.firstEventAt,
    lastEventAt: lifecycle.lastEventAt,
    segmentKey: place?.segmentKey ?? null,
    segmentOffset: place?.segmentOffset ?? null,
    segmentLength: place?.segmentLength ?? null,
    revision: 1,
    listed,
    outcome: figures.outcome === 'running' && (idle || lifecycle.imported) ? 'incomplete' : figures.outcome,
    startedAt: figures.startedAt ?? lifecycle.firstEventAt,
    // Where events have no time, their arrival stands in for it.
    spanMs: activity?.spanMs ?? Math.max(0, lifecycle.lastEventAt - lifecycle.firstEventAt),
    latencyMs: figures.latencyMs,
    costUsd: figures.costUsd,
    costPartial: figures.costPartial,
    tokensPartial: figures.tokensPartial,
    resentRecords: lifecycle.resentRecords,
    totalTokens: tokens.input + tokens.output,
    inputTokens: tokens.input,
    cachedTokens: tokens.cached,
    cacheWriteTokens: tokens.cacheWrite,
    outputTokens: tokens.output,
    reasoningTokens: tokens.reasoning,
    runCount: figures.runCount,
    turnCount: figures.turnCount,
    modelCallCount: figures.modelCallCount,
    toolCallCount: figures.toolCallCount,
    failedToolCallCount: figures.failedToolCallCount,
    evidence,
    sampledOut,
    agent: figures.agent,
    userId: figures.userId,
    lastTool: figures.lastTool,
    experiment: figures.experiment,
    taskId: figures.taskId,
    trial: figures.trial,
    senderWeight: figures.senderWeight,
    title: figures.title,
    details: { models, modelCosts, traceIds, findings, tags, strip, problem, slices: activity?.slices },
  };
}
