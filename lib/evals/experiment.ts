import { distinct, groupBy, sumOf } from '../collections.ts';
import { countOf } from '../figures.ts';
import { compareText } from '../text.ts';
import type { Traits } from '../traits.ts';
import { hasPassed } from '../vocabulary.ts';
import type { Experiment, TaskRow } from './api.ts';
import { perSuccess, toolAccuracy } from './effort.ts';
import { passAtK, passHatK, successRate } from './estimators.ts';

/** Puts task 2 before task 10. */
export const compareNames = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true }) || compareText(a, b);

export const isCounted = ({ taskId, outcome }: Traits) => taskId !== null && outcome !== 'running';

const inTrialOrder = (a: Traits, b: Traits) =>
  (a.trial ?? Infinity) - (b.trial ?? Infinity) || compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id);

function taskRow(taskId: string, sessions: Traits[]): TaskRow {
  const trials = [...sessions].sort(inTrialOrder);
  return {
    taskId,
    title: trials.find(({ title }) => title)?.title ?? null,
    passed: trials.filter(hasPassed).length,
    counted: trials.filter(isCounted).length,
    trials: trials.map(({ id, trial, outcome, failed }) => ({ sessionId: id, trial, outcome, failed })),
  };
}

function noticeOf({ running, withoutTask }: Experiment['notCounted']): Pick<Experiment, 'notice'> {
  const reasons = [
    ...(running > 0 ? [`${countOf(running, 'session')} still running`] : []),
    ...(withoutTask > 0 ? [`${countOf(withoutTask, 'session')} with no task_id`] : []),
  ];
  return reasons.length > 0 ? { notice: `Not counted: ${reasons.join(' and ')}.` } : {};
}

export function reportExperiment(name: string, sessions: Traits[]): Experiment {
  const grid = [...groupBy(sessions, ({ taskId }) => taskId)]
    .flatMap(([taskId, own]) => (taskId === null ? [] : taskRow(taskId, own)))
    .sort((a, b) => compareNames(a.taskId, b.taskId));
  const tasks = grid.filter(({ counted }) => counted > 0);
  const trials = sessions.filter(isCounted);
  const passed = sumOf(tasks, (task) => task.passed);
  const withoutTask = sessions.filter(({ taskId }) => taskId === null).length;
  const notCounted = { running: sessions.length - trials.length - withoutTask, withoutTask };
  return {
    name,
    models: distinct(sessions.flatMap(({ models }) => models)),
    tasks: tasks.length,
    trials: trials.length,
    passed,
    passAtK: passAtK(tasks),
    passHatK: passHatK(tasks),
    successRate: successRate(tasks),
    toolAccuracy: toolAccuracy(trials),
    perSuccess: perSuccess(trials, passed),
    notCounted,
    ...noticeOf(notCounted),
    grid,
  };
}
