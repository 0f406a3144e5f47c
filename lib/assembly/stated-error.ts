import { lastWorkingRun } from '../model/outcome.ts';
import type { SessionRun } from '../model/session.ts';
import type { Step } from '../model/step.ts';

const failed = (run: SessionRun, error: string): SessionRun => ({ ...run, error, errorIsStated: true });

/** An `error` on a run's last record, or beside an outcome, is why the run failed. Any other stays among its turn's fields. */
export function withOwnError(run: SessionRun): SessionRun {
  const last = run.steps.at(-1);
  const ending = run.steps.findLast((step) => step.record?.error !== undefined && (step === last || step.outcome));
  if (ending?.record?.error === undefined || run.steps.findLast((step) => step.outcome)?.outcome === 'success')
    return run;
  const position = run.steps.indexOf(ending);
  const turn = run.turns[position];
  const { error, ...others } = turn?.extra ?? {};
  const extra = Object.keys(others).length > 0 ? others : undefined;
  const turns = turn && error === ending.record.error ? run.turns.with(position, { ...turn, extra }) : run.turns;
  return failed({ ...run, turns }, ending.record.error);
}

/**
 * The runs, with the error that a record without a turn states. It speaks of the last run, or makes one.
 * `records` are in order of arrival, and `turnless` in order of time.
 */
export function withStatedError(runs: SessionRun[], records: readonly Step[], turnless: readonly Step[]): SessionRun[] {
  const step = turnless.findLast(({ record }) => record?.error !== undefined);
  if (step?.record?.error === undefined) return runs;
  const outcome = turnless.findLast((other) => other.outcome)?.outcome;
  const wentOn = records.slice(records.indexOf(step)).some(({ record }) => record?.turn !== undefined);
  if (outcome === 'success' || (outcome === undefined && wentOn)) return runs;
  const { error, runId } = step.record;
  const meant = runs.find(({ id }) => id === runId) ?? lastWorkingRun(runs);
  if (!meant) return [failed({ id: step.id, turns: [], steps: [], start: step.start, paused: false }, error)];
  return runs.with(runs.indexOf(meant), failed(meant, error));
}
