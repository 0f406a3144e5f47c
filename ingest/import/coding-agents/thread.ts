import type { Json, JsonObject } from '../../../lib/json/values.ts';
import type { Note } from '../../../lib/model/step.ts';
import { between, type Draft, type DraftCall, turnRecord } from './draft.ts';

/** How many earlier turns may wait for a tool's result. */
const MAX_WAITING = 16;
/** How many notes and injected texts may gather before one turn. */
const MAX_GATHERED = 100;

const isOpen = (call: DraftCall) => call.result === undefined;

function gather<T>(list: T[], item: T): void {
  if (list.push(item) > MAX_GATHERED) list.shift();
}

/** One agent's conversation: the main one, or a sub-agent's for one task. It holds only the turns that may yet change. */
export class Thread {
  current?: Draft;
  runId?: string;
  /** When the model was last given something or last spoke, which is when its next call began. */
  clock?: number;
  /** The system prompt, until a turn takes it. */
  system?: string;
  private readonly common: JsonObject;
  private earlier: Draft[] = [];
  private notes: Note[] = [];
  private injected: string[] = [];
  private number = 0;

  /** `common` holds the fields of all its records. A sub-agent stays in its parent's run, known or not. */
  constructor(common: JsonObject, parentRunId?: string) {
    this.common = common;
    this.runId = parentRunId;
  }

  private get isMain(): boolean {
    return this.common.subagent === undefined;
  }

  advance(time: number | undefined): void {
    if (time !== undefined) this.clock = Math.max(this.clock ?? time, time);
  }

  begin(id: string): Draft {
    if (this.current) this.earlier.push(this.current);
    if (this.isMain) this.runId ??= id;
    const { runId, clock: start, system } = this;
    const content = { injected: [], notes: [], reasoning: [], response: [], calls: [] };
    this.current = { id, number: ++this.number, runId, start, system, ...content };
    this.system = undefined;
    return this.current;
  }

  /** A turn opens with its prompt, so that it keeps its id when the reply is written to the file later. */
  beginRun(id: string, input: string | undefined): Draft {
    if (this.isMain) {
      this.runId = id;
      this.number = 0;
    }
    return Object.assign(this.begin(id), { input });
  }

  /** The turn of a new model call: the one that awaits a reply, else a new one. */
  beginCall(id: string, modelCall: NonNullable<Draft['modelCall']>): Draft {
    const turn = this.current && !this.current.modelCall && !this.current.outcome ? this.current : this.begin(id);
    turn.modelCall = modelCall;
    this.handOver(turn);
    return turn;
  }

  note(note: Note): void {
    gather(this.notes, note);
  }

  /** The note that no turn has taken yet, if the latest is of this kind. */
  pendingNote(kind: Note['kind']): Note | undefined {
    const note = this.notes.at(-1);
    return note?.kind === kind ? note : undefined;
  }

  inject(text: string): void {
    gather(this.injected, text);
  }

  /** The user stopped the agent. A sub-agent's end says nothing of the session's. */
  interrupt(): void {
    if (this.current && this.isMain) this.current.outcome = 'incomplete';
  }

  openCalls(): DraftCall[] {
    return [...(this.current ? [this.current] : []), ...this.earlier].flatMap(({ calls }) => calls.filter(isOpen));
  }

  answer(id: string | undefined, time: number | undefined, outcome: { result: Json; error?: string }): void {
    const call = this.openCalls().find((open) => open.id === id);
    if (call) Object.assign(call, outcome, { durationMs: between(call.askedAt, time) });
    this.advance(time);
  }

  /** The records of the turns that are over. */
  take(): JsonObject[] {
    const excess = this.earlier.length - MAX_WAITING;
    const over = this.earlier.filter(({ calls }, i) => i < excess || !calls.some(isOpen));
    this.earlier = this.earlier.filter((turn) => !over.includes(turn));
    return over.map((turn) => turnRecord(turn, this.common));
  }

  finish(): JsonObject[] {
    if (!this.current) return [];
    this.handOver(this.current);
    return [...this.earlier, this.current].map((turn) => turnRecord(turn, this.common));
  }

  private handOver(turn: Draft): void {
    turn.notes.push(...this.notes);
    turn.injected.push(...this.injected);
    this.notes = [];
    this.injected = [];
  }
}
