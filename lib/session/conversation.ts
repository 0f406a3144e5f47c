import { decodeJson } from '../json/parse.ts';
import type { MessageReader } from '../messages/reader.ts';
import { joinText, type Message, partsOf, type ResultPart } from '../messages/types.ts';
import { isSystem, wholeContext } from './carried-context.ts';
import { wasSent } from './context.ts';
import type { SessionTurn } from './model.ts';
import type { Call } from './step.ts';
import { describeFailure } from './tool-errors.ts';
import { requestedCalls } from './turns.ts';

function afterLastReply(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
}

/** What the user said since the model last spoke. */
export function latestUserText(messages: readonly Message[]): string | undefined {
  return joinText(afterLastReply(messages).filter(({ role }) => role === 'user'));
}

/** The messages that `context` adds to `previous`. After a rewrite of history, that is its last exchange. */
function newMessages(previous: readonly Message[], context: readonly Message[]): Message[] {
  if (previous.length > 0 && previous.every((message, i) => message === context[i]))
    return context.slice(previous.length);
  let start = context.findLastIndex(({ role }) => role === 'assistant');
  while (start > 0 && context[start - 1]?.role === 'assistant') start--;
  return context.slice(Math.max(start, 0));
}

/** Some senders leave out what a model said, but it is in the next call's input. */
function recoverOutput(turn: SessionTurn, added: Message[]): void {
  const said = added.filter(({ role }) => role === 'assistant');
  if (
    turn.remains?.answered !== undefined ||
    turn.fromRecord ||
    !turn.modelCall ||
    turn.modelCall.error ||
    said.length === 0
  )
    return;
  turn.reasoning ??= joinText(said, 'reasoning');
  if (turn.output) return;
  turn.output = said;
  turn.response = joinText(said);
  if (turn.calls.length === 0) turn.calls = requestedCalls(said);
}

/** Completes the context of a call whose sender gives only what is new. */
function carryContext(turn: SessionTurn, previous: SessionTurn | undefined, messages: MessageReader): void {
  const delta = turn.context ?? [];
  const added = delta.filter((message) => !isSystem(message));
  const repeatsReply = added[0]?.role === 'assistant';
  const reply = repeatsReply ? [] : (previous?.output ?? []).map((message) => messages.share(message));
  turn.context = [...delta.filter(isSystem), ...reply, ...added];
  if (!previous?.context) return;
  const contextBefore = { context: previous.context, contextBefore: previous.contextBefore };
  if (wasSent(previous)) turn.contextBefore = contextBefore;
  else turn.context = wholeContext({ context: turn.context, contextBefore });
}

/** A run that goes on with under half of its messages. */
function wasCompacted(before: readonly Message[], after: readonly Message[]): boolean {
  return before.length >= 8 && after.length * 2 < before.length && after.some(({ role }) => role !== 'system');
}

function matchWithoutId(open: Call[], result: ResultPart): Call | undefined {
  const withoutId = open.filter(({ id }) => id === undefined || result.id === undefined);
  return withoutId.find(({ name }) => name === result.name) ?? withoutId[0];
}

class OpenCalls {
  private readonly byId = new Map<string, Call>();
  private readonly latest = new Map<string, Call[]>();
  private readonly answered = new Set<Call>();

  add({ calls, thread }: SessionTurn): void {
    if (calls.length === 0) return;
    this.latest.set(thread, calls);
    for (const call of calls) if (call.id) this.byId.set(call.id, call);
  }

  answer(thread: string, result: ResultPart): void {
    const open = (this.latest.get(thread) ?? []).filter((call) => !this.answered.has(call));
    const call =
      open.find(({ id }) => id !== undefined && id === result.id) ??
      this.byId.get(result.id ?? '') ??
      matchWithoutId(open, result);
    if (!call || this.answered.has(call)) return;
    this.answered.add(call);
    call.result ??= decodeJson(result.response);
    if (result.isError) call.error ??= describeFailure(result.response);
  }
}

/** Reads each context for what it tells of the turns before it: new user messages, replies and tool results. */
export function followConversation(turns: readonly SessionTurn[], messages: MessageReader): void {
  const previousIn = new Map<string, SessionTurn>();
  const openCalls = new OpenCalls();
  let latest: SessionTurn | undefined;
  for (const turn of turns) {
    const previous = previousIn.get(turn.thread);
    previousIn.set(turn.thread, turn);
    if (turn.context && turn.contextIsDelta) carryContext(turn, previous, messages);
    if (turn.context) {
      const sameRun = previous?.runId === turn.runId;
      const before = previous && !turn.contextBefore ? wholeContext(previous) : [];
      const added = turn.contextBefore ? turn.context : newMessages(before, turn.context);
      if (previous) {
        recoverOutput(previous, added);
        openCalls.add(previous);
      }
      for (const result of partsOf(added, 'tool_call_response')) openCalls.answer(turn.thread, result);
      if (sameRun && wasCompacted(before, turn.context)) turn.notes = [...(turn.notes ?? []), { kind: 'compaction' }];
      // After a rewrite of history, what the model had been told before is not said anew.
      const rewritten = sameRun && before.length !== turn.context.length - added.length;
      const fresh = rewritten ? added.filter((message) => message.role !== 'user' || !before.includes(message)) : added;
      const asked = latestUserText(sameRun ? fresh : turn.context);
      // After a hand-off, the next agent is given the question that the run began with.
      const passedOn =
        !previous &&
        turn.thread.startsWith('/') &&
        turn.depth === latest?.depth &&
        turn.runId === latest.runId &&
        asked === latest.input;
      if (!passedOn) turn.input ??= asked;
      if (turn.input !== undefined) latest = turn;
    }
    openCalls.add(turn);
  }
}
