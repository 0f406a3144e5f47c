import type { Summary } from '../api/session.ts';
import { concatMap, distinct, groupBy, sumOf } from '../collections.ts';
import { isAnswer, type Session, type SessionModelCall, type SessionTurn, turnFailed } from '../model/session.ts';
import type { Step } from '../model/step.ts';
import { sumTokens } from '../model/usage.ts';
import { type Activity, activityOf, isUnmetered, isUnpriced } from './activity.ts';
import { problemOf } from './problem.ts';

/** The part of a summary that follows from events alone. */
export type SessionFigures = Omit<
  Summary,
  'id' | 'startedAt' | 'tier' | 'keptFor' | 'partial' | 'pinned' | 'match' | 'resentRecords'
> & {
  /** The model is '' for calls that name none. */
  modelCosts: [model: string, costUsd: number | null, lacksCalls?: boolean][];
  startedAt: number | null;
  /** Null if no event has a time. */
  activity: Activity | null;
};

const STRIP_CELLS = 60;
/** Least to most telling; a cell that covers several turns shows the most telling. */
const STRIP_LETTERS = 'otrfe';

function stripOf({ turns, findings }: Session): string {
  const flagged = new Set(findings.flatMap((finding) => finding.turns));
  const letterOf = (turn: SessionTurn) => {
    if (turnFailed(turn)) return 'e';
    if (flagged.has(turn.index)) return 'f';
    return turn.calls.length > 0 ? 't' : isAnswer(turn) ? 'r' : 'o';
  };
  const ranks = new Array<number>(Math.min(turns.length, STRIP_CELLS)).fill(0);
  for (const [position, turn] of turns.entries()) {
    const cell = Math.floor((position * ranks.length) / turns.length);
    ranks[cell] = Math.max(ranks[cell] ?? 0, STRIP_LETTERS.indexOf(letterOf(turn)));
  }
  return ranks.map((rank) => STRIP_LETTERS[rank]).join('');
}

function costOf(calls: SessionModelCall[]): number | null {
  return calls.some((call) => call.costUsd !== undefined) ? sumOf(calls, (call) => call.costUsd ?? 0) : null;
}

/** What the first step to state each of these says. */
function firstStated(steps: readonly Step[]): Partial<Step> {
  const first: Partial<Step> = {};
  for (const step of steps) {
    first.agent ??= step.agent;
    first.service ??= step.service;
    first.userId ??= step.userId;
    first.start ??= step.start;
    first.experiment ??= step.experiment;
    first.taskId ??= step.taskId;
    first.trial ??= step.trial;
  }
  return first;
}

export function summarize(whole: Session): SessionFigures {
  const session = { ...whole, findings: whole.findings.filter(({ dismissed }) => !dismissed) };
  const { runs, turns, steps } = session;
  const { agent, service, userId, start, experiment, taskId, trial } = firstStated(steps);
  const modelCalls = turns.map((turn) => turn.modelCall).filter((call) => call !== undefined);
  const paid = modelCalls.concat(session.embeddings);
  const calls = concatMap(turns, (turn) => turn.calls);
  const durations = runs.flatMap((run) => run.durationMs ?? []);
  const startedAt = runs[0]?.start ?? start ?? null;
  const byModel = groupBy(paid, (call) => call.model ?? '');
  return {
    title: session.title ?? null,
    agent: runs.find((run) => run.agent)?.agent ?? agent ?? service ?? null,
    userId: userId ?? null,
    models: distinct(modelCalls.map((call) => call.model)),
    traceIds: distinct(steps.map((step) => (step.record ? undefined : step.traceId))),
    outcome: session.outcome,
    startedAt,
    activity: startedAt === null ? null : activityOf(session, startedAt, [...byModel.keys()]),
    latencyMs: durations.length > 0 ? durations.reduce((a, b) => Math.max(a, b)) : null,
    runCount: runs.length,
    turnCount: turns.length,
    modelCallCount: modelCalls.length,
    toolCallCount: calls.length,
    failedToolCallCount: calls.filter((call) => call.error !== undefined).length,
    lastTool: calls.at(-1)?.name ?? null,
    tokens: sumTokens(modelCalls.map((call) => call.usage)),
    tokensPartial: modelCalls.some(isUnmetered),
    costUsd: costOf(paid),
    modelCosts: Array.from(byModel, ([model, own]) => [model, costOf(own), own.some(isUnpriced)]),
    costPartial: costOf(paid) !== null && paid.some(isUnpriced),
    findings: distinct(session.findings.map((finding) => finding.kind)),
    experiment: experiment ?? null,
    taskId: taskId ?? null,
    trial: trial ?? null,
    tags: distinct(concatMap(steps, (step) => step.tags)),
    senderWeight: steps.find((step) => (step.weight ?? 1) > 1)?.weight ?? null,
    strip: stripOf(session),
    problem: problemOf(session),
  };
}
