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

/** What one event says. */
export interface Statement extends Pick<StoredEvent, 'id' | 'time'> {
  step?: Step;
  feedback?: FeedbackEvent;
}

/**
 * Turns events into a session. It reads each event once and keeps only what it says, so `finish` can be called again
 * as more come. Spans may come in any order, and other events in order of arrival.
 */
export class SessionAssembler {
  readonly statements = new Map<string, Statement>();
  private readonly messages = new MessageReader();

  /** An event replaces an earlier one with its id. */
  add({ id, time }: StoredEvent, event: TraceEvent): Statement {
    const statement =
      event.type === 'feedback'
        ? { id, time, step: undefined, feedback: event }
        : { id, time, step: this.stepOf(event), feedback: undefined };
    this.statements.set(id, statement);
    return statement;
  }

  addAll(events: Iterable<StoredEvent>): this {
    // In order of time, each call's history is recognised as the last one's with a little more.
    for (const stored of inCanonicalOrder(events)) this.add(stored, stored.read());
    return this;
  }

  private stepOf(event: Exclude<TraceEvent, FeedbackEvent>): Step {
    if (event.type === 'skeleton') return this.withSharedInput(event.step);
    if (event.type === 'log') return readLog(event, this.messages);
    return event.type === 'turn' ? readRecord(event, this.messages) : readSpan(event, this.messages);
  }

  /** Where content is not stored, a skeleton has outlines of its messages, and contexts compare by identity. */
  private withSharedInput(step: Step): Step {
    return step.input ? { ...step, input: step.input.map((message) => this.messages.share(message)) } : step;
  }

  finish(options: AssemblyOptions): Session {
    const statements = inCanonicalOrder(this.statements.values());
    const steps = statements.map(({ step }) => step).filter((step) => step !== undefined);
    const feedback = statements.map((statement) => statement.feedback).filter((event) => event !== undefined);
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
    const dismissed = new Set(feedback.flatMap(({ findingId, value }) => (value === true && findingId) || []));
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
      feedback: collectFeedback(ordered, feedback, turns, options.settings),
      metadata: Object.fromEntries(concatMap(ordered, ({ metadata }) => metadata && Object.entries(metadata))),
    };
  }
}

export function assemble(events: Iterable<StoredEvent>, options: AssemblyOptions): Session {
  return new SessionAssembler().addAll(events).finish(options);
}
