import { decodeJson } from '../json/parse.ts';
import type { ResultPart } from '../model/messages.ts';
import type { SessionTurn } from '../model/session.ts';
import type { Call } from '../model/step.ts';
import { describeFailure } from '../model/tool-errors.ts';
import type { Journal } from '../scan.ts';

/** A tool call, by its place among the turns. */
interface Asked extends Pick<Call, 'id' | 'name'> {
  turnAt: number;
  callAt: number;
  answered: boolean;
}

function matchWithoutId(open: Asked[], result: ResultPart): Asked | undefined {
  const withoutId = open.filter(({ id }) => id === undefined || result.id === undefined);
  return withoutId.find(({ name }) => name === result.name) ?? withoutId[0];
}

/** Gives the tool results in a context to the calls that asked for them, in amended copies of their turns. */
export class OpenCalls {
  private readonly byId = new Map<string, Asked>();
  private readonly latest = new Map<string, Asked[]>();

  constructor(
    private readonly turns: SessionTurn[],
    private readonly journal: Journal,
  ) {}

  add(turnAt: number): void {
    const { calls, thread } = this.turns[turnAt] as SessionTurn;
    if (calls.length === 0) return;
    const all = calls.map(({ id, name }, callAt) => ({ id, name, turnAt, callAt, answered: false }));
    this.journal.put(this.latest, thread, all);
    for (const asked of all) if (asked.id) this.journal.put(this.byId, asked.id, asked);
  }

  answer(thread: string, result: ResultPart): void {
    const open = (this.latest.get(thread) ?? []).filter(({ answered }) => !answered);
    const asked =
      open.find(({ id }) => id !== undefined && id === result.id) ??
      this.byId.get(result.id ?? '') ??
      matchWithoutId(open, result);
    if (!asked || asked.answered) return;
    this.journal.set(asked, 'answered', true);
    const turn = this.turns[asked.turnAt] as SessionTurn;
    const call = { ...(turn.calls[asked.callAt] as Call) };
    call.result ??= decodeJson(result.response);
    if (result.isError) call.error ??= describeFailure(result.response);
    this.journal.set(this.turns, asked.turnAt, { ...turn, calls: turn.calls.with(asked.callAt, call) });
  }
}
