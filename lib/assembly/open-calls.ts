import { decodeJson } from '../json/parse.ts';
import type { ResultPart } from '../model/messages.ts';
import { callAnsweredBy } from '../model/pairing.ts';
import type { SessionTurn } from '../model/session.ts';
import type { Call } from '../model/step.ts';
import { describeFailure } from '../model/tool-errors.ts';
import type { UndoLog } from '../scan.ts';

/** A tool call, by its place among the turns. */
interface Asked extends Pick<Call, 'id' | 'name'> {
  turnAt: number;
  callAt: number;
  answered: boolean;
}

/** Gives the tool results in a context to the calls that asked for them, in amended copies of their turns. */
export class OpenCalls {
  private readonly byId = new Map<string, Asked>();
  private readonly latest = new Map<string, Asked[]>();

  constructor(
    private readonly turns: SessionTurn[],
    private readonly undoLog: UndoLog,
  ) {}

  add(turnAt: number): void {
    const { calls, thread } = this.turns[turnAt] as SessionTurn;
    if (calls.length === 0) return;
    const all = calls.map(({ id, name }, callAt) => ({ id, name, turnAt, callAt, answered: false }));
    this.undoLog.put(this.latest, thread, all);
    for (const asked of all) if (asked.id) this.undoLog.put(this.byId, asked.id, asked);
  }

  answer(thread: string, result: ResultPart): void {
    const open = (this.latest.get(thread) ?? []).filter(({ answered }) => !answered);
    const asked = callAnsweredBy(result, open, this.byId.get(result.id ?? ''));
    if (!asked || asked.answered) return;
    this.undoLog.set(asked, 'answered', true);
    const turn = this.turns[asked.turnAt] as SessionTurn;
    const call = { ...(turn.calls[asked.callAt] as Call) };
    call.result ??= decodeJson(result.response);
    if (result.isError) call.error ??= describeFailure(result.response);
    this.undoLog.set(this.turns, asked.turnAt, { ...turn, calls: turn.calls.with(asked.callAt, call) });
  }
}
