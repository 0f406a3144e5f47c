import type { ProjectSettings } from '../api/settings.ts';
import { concatMap } from '../collections.ts';
import { detect } from '../detect/index.ts';
import { readLog, readSpan } from '../dialects/index.ts';
import { inCanonicalOrder, type StoredEvent } from '../events/stored.ts';
import type { FeedbackEvent, TraceEvent } from '../events/types.ts';
import { MessageReader } from '../messages/reader.ts';
import { joinText } from '../messages/types.ts';
import type { Pricer } from '../pricing/pricer.ts';
import { readRecord } from '../records/read-record.ts';
import { clip } from '../text.ts';
import { followConversation } from './conversation.ts';
import { embeddingCalls } from './embeddings.ts';
import { collectFeedback } from './feedback.ts';
import { groupIntoRuns } from './log-steps.ts';
import type { Session, SessionTurn } from './model.ts';
import { placeNotes } from './notes.ts';
import { decideOutcome, lastWorkingRun } from './outcome.ts';
import { recordRuns } from './record-runs.ts';
import { draftSpanRun, type RunDraft } from './span-run.ts';
import { placeStatedErrors } from './stated-error.ts';
import type { Step } from './step.ts';
import { errorInResult } from './tool-errors.ts';

const MAX_TITLE_LENGTH = 200;

export interface AssemblyOptions {
  pricer: Pricer;
  settings: ProjectSettings;
  /** Dates the prices of calls that have no time of their own. */
  receivedAt: number;
}

function firstUserText(turn: SessionTurn): string | undefined {
  const said = turn.context?.find((message) => message.role === 'user' && joinText([message]));
  return turn.fromRecord && turn.input ? turn.input : said ? joinText([said]) : turn.input;
}

function findTitle(
  question: string | undefined,
  turns: readonly SessionTurn[],
  steps: readonly Step[],
): string | undefined {
  const kept = steps.find((step) => step.remains?.title)?.remains?.title;
  const spoken = steps.find((step) => step.record?.userText);
  const asking = turns.find((turn) => turn.depth === 0 && firstUserText(turn)) ?? turns.find(firstUserText);
  const title = kept ?? question ?? (asking ? firstUserText(asking) : spoken?.record?.userText);
  return title && clip(title, MAX_TITLE_LENGTH).toWellFormed();
}

function completeTurns(turns: SessionTurn[], { pricer, receivedAt }: AssemblyOptions): void {
  const latestOf = new Map<string, SessionTurn>();
  let index = 0;
  for (const turn of turns) {
    turn.index = ++index;
    if (turn.fromRecord) {
      // A turn record's agent, tools and system prompt stay in force; a span states its own each time.
      turn.agent ??= latestOf.get(turn.thread)?.agent;
      turn.tools ??= latestOf.get(turn.thread)?.tools;
      turn.system ??= latestOf.get(turn.thread)?.system;
      latestOf.set(turn.thread, turn);
    }
    for (const call of turn.calls) call.error ??= errorInResult(call.result);
    const call = turn.modelCall;
    if (!call) continue;
    call.costUsd ??= pricer.costOf(call, turn.start ?? receivedAt);
    call.contextWindow = pricer.contextWindowOf(call, turn.start ?? receivedAt);
  }
}

/** Turns events into a session. It takes them one at a time, in canonical order, and keeps only what they say. */
export class SessionAssembler {
  private readonly messages = new MessageReader();
  private readonly steps: Step[] = [];
  private readonly feedback: FeedbackEvent[] = [];

  add(event: TraceEvent): void {
    if (event.type === 'feedback') this.feedback.push(event);
    else if (event.type === 'skeleton') this.steps.push(this.withSharedInput(event.step));
    else if (event.type === 'log') this.steps.push(readLog(event, this.messages));
    else this.steps.push(event.type === 'turn' ? readRecord(event, this.messages) : readSpan(event, this.messages));
  }

  /** Where content is not stored, a skeleton has outlines of its messages, and contexts compare by identity. */
  private withSharedInput(step: Step): Step {
    return step.input ? { ...step, input: step.input.map((message) => this.messages.share(message)) } : step;
  }

  finish(options: AssemblyOptions): Session {
    const { steps } = this;
    const records = steps.filter((step) => step.record);
    const turnless = records.filter((step) => step.record?.turn === undefined);
    if (turnless.every((step) => step.start !== undefined)) turnless.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
    const { byRun, repeats } = groupIntoRuns(steps.filter((step) => !step.record));
    const drafts: RunDraft[] = [
      ...[...byRun].map(([runId, own]) => draftSpanRun(runId, own)),
      ...recordRuns(records.filter((step) => step.record?.turn !== undefined)).map((run) => ({ run })),
    ].sort((a, b) => (a.run.start ?? Number.MAX_VALUE) - (b.run.start ?? Number.MAX_VALUE));

    followConversation(
      concatMap(drafts, ({ run }) => run.turns),
      this.messages,
    );
    for (const draft of drafts) draft.finish?.();
    const runs = drafts.map(({ run }) => run);
    const turns = concatMap(runs, (run) => run.turns);
    completeTurns(turns, options);
    for (const run of runs) placeNotes(run);
    placeStatedErrors(runs, records, turnless);

    const ordered = concatMap(runs, (run) => run.steps).concat(repeats, turnless);
    const { limits } = options.settings;
    const dismissed = new Set(this.feedback.flatMap(({ findingId, value }) => (value === true && findingId) || []));
    const findings = detect({ runs, turns, steps: ordered, limits }, dismissed);
    return {
      listed: records.length > 0 || steps.some((step) => step.kind ?? step.sessionId),
      runs,
      turns,
      steps: ordered,
      embeddings: embeddingCalls(ordered, options.pricer, options.receivedAt),
      title: findTitle(runs[0]?.question, turns, ordered),
      outcome: decideOutcome(lastWorkingRun(runs), turnless, findings),
      findings,
      feedback: collectFeedback(ordered, this.feedback, turns, options.settings),
      metadata: Object.fromEntries(concatMap(ordered, ({ metadata }) => metadata && Object.entries(metadata))),
    };
  }
}

export function assemble(events: Iterable<StoredEvent>, options: AssemblyOptions): Session {
  const assembler = new SessionAssembler();
  for (const event of inCanonicalOrder(events)) assembler.add(event.read());
  return assembler.finish(options);
}
