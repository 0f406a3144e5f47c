import type { Summary } from '../api/session.ts';
import { excerpt } from '../text.ts';
import { type Session, turnFailed } from './model.ts';

export function problemOf({ turns, runs, steps, findings, feedback, outcome }: Session): Summary['problem'] {
  const problem = (turn: number | null | undefined, message: string) => ({
    turn: turn ?? null,
    message: excerpt(message, 200).toWellFormed(),
  });
  // A trailing message from the user is a turn too, but not the agent's doing.
  const lastWord = (turns.findLast((turn) => turn.modelCall) ?? turns.at(-1))?.index;
  const [finding] = findings;
  if (finding) return problem(finding.turns[0], finding.message);
  const failedTurn = turns.find(turnFailed);
  if (failedTurn) {
    const call = failedTurn.calls.find(({ error }) => error !== undefined);
    const message = call
      ? `${call.name} failed: ${call.error}`
      : `The model call failed: ${failedTurn.modelCall?.error}`;
    return problem(failedTurn.index, message);
  }
  const failedRun = runs.find((run) => run.error !== undefined);
  if (failedRun) return problem(failedRun.turns.at(-1)?.index, `The run failed: ${failedRun.error}`);
  const complaint = feedback.find(({ negative }) => negative);
  if (complaint) {
    const reason = complaint.comment ?? complaint.name;
    return problem(complaint.turn ?? lastWord, `Negative feedback${reason ? `: ${reason}` : ''}`);
  }
  const failedStep = steps.find((step) => step.error !== undefined);
  if (failedStep) return problem(null, `${failedStep.name} failed: ${failedStep.error}`);
  if (outcome === 'abandoned') return problem(lastWord, 'The agent gave up');
  return outcome === 'failure' ? problem(lastWord, 'Marked as a failure, with no error recorded') : null;
}
