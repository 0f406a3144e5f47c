import { concatMap, countWhile } from '../collections.ts';
import { describeTrip, isTripped, withTripwires } from './guardrail.ts';
import type { SessionRun, SessionTurn } from './model.ts';
import type { Note } from './step.ts';
import { turnsByStep } from './turns.ts';

/** These prepare a model call; the other kinds follow from one. */
const LEADS_TO_NEXT_TURN = new Set<Note['kind']>(['retrieval', 'compaction']);

function addNote(turn: SessionTurn | undefined, note: Note): void {
  if (!turn) return;
  turn.notes ??= [];
  // What the sender states replaces the bare note that its messages led to.
  if (note.kind === 'compaction') turn.notes = turn.notes.filter(({ kind, text }) => kind !== note.kind || text);
  turn.notes.push(note);
}

/** Gives each note of a run to its turn, and adds those that the turns themselves show. */
export function placeNotes(run: SessionRun): void {
  const { turns, steps, paused } = run;
  const noted = withTripwires(steps).filter((step) => step.notes?.length);
  const byStep = turnsByStep(noted.length > 0 ? turns : []);
  for (const { id, start = 0, notes = [] } of noted) {
    const own = byStep.get(id);
    for (const note of notes) {
      const started = countWhile(turns, (turn) => (turn.start ?? 0) <= start);
      const previous = turns[started - 1];
      const during = previous && (previous.end ?? 0) > start;
      const next = LEADS_TO_NEXT_TURN.has(note.kind) && !during ? turns[started] : undefined;
      addNote(own ?? next ?? previous ?? turns[0], note);
    }
  }
  const has = (turn: SessionTurn, kind: Note['kind']) => turn.notes?.some((note) => note.kind === kind);
  const top = turns.filter((turn) => turn.depth === 0);
  for (const [i, turn] of top.entries()) {
    const next = top[i + 1];
    if (turn.agent && next?.agent && next.agent !== turn.agent && !has(turn, 'handoff'))
      addNote(turn, { kind: 'handoff', text: next.agent });
    const failure = turn.modelCall?.error;
    if (failure !== undefined && next?.modelCall && !has(next, 'retry'))
      addNote(next, { kind: 'retry', text: failure });
  }
  const last = turns.at(-1);
  if (paused && last && !turns.some((turn) => has(turn, 'pause'))) addNote(last, { kind: 'pause' });
  // A guardrail ends its run, unless the agent made another call.
  const lastCall = Math.max(
    0,
    top.findLastIndex((turn) => turn.modelCall || turn.calls.length > 0),
  );
  const notes = concatMap<{ notes?: Note[] }, Note>(last ? top.slice(lastCall) : noted, (holder) => holder.notes);
  const trip = notes.find(isTripped);
  if (trip) {
    run.stoppedBy = trip;
    run.error ??= describeTrip(trip);
  }
}
