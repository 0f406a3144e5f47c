import type { SessionRun } from './model.ts';
import { lastWorkingRun } from './outcome.ts';
import type { Step } from './step.ts';

function failRun(run: SessionRun, error: string): void {
  run.error = error;
  run.errorIsStated = true;
}

/** An `error` on a run's last record, or beside an outcome, is why the run failed. Any other stays among its turn's fields. */
function readOwnError(run: SessionRun): void {
  const last = run.steps.at(-1);
  const ending = run.steps.findLast((step) => step.record?.error !== undefined && (step === last || step.outcome));
  const outcome = run.steps.findLast((step) => step.outcome)?.outcome;
  if (ending?.record?.error === undefined || outcome === 'success') return;
  failRun(run, ending.record.error);
  const turn = run.turns[run.steps.indexOf(ending)];
  const { error, ...others } = turn?.extra ?? {};
  if (turn && error === run.error) turn.extra = Object.keys(others).length > 0 ? others : undefined;
}

/**
 * Gives runs the errors that turn records state. A record without a turn speaks of the last run, or makes one.
 * `records` are in order of arrival, and `turnless` in order of time.
 */
export function placeStatedErrors(runs: SessionRun[], records: readonly Step[], turnless: readonly Step[]): void {
  for (const run of runs) readOwnError(run);
  const step = turnless.findLast(({ record }) => record?.error !== undefined);
  if (step?.record?.error === undefined) return;
  const outcome = turnless.findLast((other) => other.outcome)?.outcome;
  const wentOn = records.slice(records.indexOf(step)).some(({ record }) => record?.turn !== undefined);
  if (outcome === 'success' || (outcome === undefined && wentOn)) return;
  if (runs.length === 0) runs.push({ id: step.id, turns: [], steps: [], start: step.start, paused: false });
  const named = runs.find(({ id }) => id === step.record?.runId);
  failRun(named ?? (lastWorkingRun(runs) as SessionRun), step.record.error);
}
