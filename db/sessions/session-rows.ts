import { MAX_SESSION_EVENTS } from '../../lib/events/types.ts';
import { displayText } from '../../lib/json/values.ts';
import { MAX_PACK_LENGTH } from '../../lib/pack/pack.ts';
import { indexable, TEXT_BOUNDARY } from '../../lib/search/words.ts';
import type { Digest } from '../../lib/session/digest.ts';
import type { Facet } from '../../lib/session/facets.ts';
import { clip } from '../../lib/text.ts';
import type { SessionRow, toolCalls } from '../sql/tables.ts';

/* A session's digest, as rows. */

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
export type CallRow = typeof toolCalls.$inferInsert;
export type FacetRow = Facet & { sessionKey: number; project: string };

const startOf = (text: string | undefined, length: number) => (text === undefined ? null : clip(text, length));

export function sessionRowOf(
  lifecycle: Lifecycle,
  place: SegmentPlace | undefined,
  { session, figures, evidence, sampledOut }: Digest,
  idle: boolean,
): Omit<SessionRow, 'key'> {
  const { tokens, models, modelCosts, traceIds, findings, tags, strip, problem } = figures;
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
    listed: session.listed,
    outcome: figures.outcome === 'running' && (idle || lifecycle.imported) ? 'incomplete' : figures.outcome,
    startedAt: figures.startedAt ?? lifecycle.firstEventAt,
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
    details: { models, modelCosts, traceIds, findings, tags, strip, problem },
  };
}

/** `sessionKey` is filled in once the session has one. */
export function facetRowsOf(project: string, digest: Digest): FacetRow[] {
  const traces = digest.traceIds.map((value) => ({ field: 'trace', value, number: null }));
  const isFull = digest.eventCount >= MAX_SESSION_EVENTS || digest.packed.length >= MAX_PACK_LENGTH;
  const full = isFull ? [{ field: 'full', value: '', number: null }] : [];
  const all = [...digest.facets, ...traces, ...full];
  return all.map(({ field, value, number }) => ({ sessionKey: 0, project, field, value, number }));
}

export function callRowsOf({ session }: Digest): CallRow[] {
  const rows: CallRow[] = [];
  for (const { index: turn, calls } of session.turns) {
    for (const { name, args, error, durationMs = null } of calls) {
      const [shortArgs, shortError] = [startOf(displayText(args), 120), startOf(error, 200)];
      rows.push({ sessionKey: 0, position: rows.length, turn, name, durationMs, args: shortArgs, error: shortError });
    }
  }
  return rows;
}

/** What the search index holds: the title, and the content of a held or hot session. */
export const indexedText = (title: string | null, content = '') => indexable(title ?? '') + TEXT_BOUNDARY + content;
