import { sumOf } from '../collections.ts';
import { countOf } from '../figures.ts';
import type { Traits } from '../traits.ts';
import type { Comparison } from './api.ts';
import { passRate } from './estimators.ts';
import { compareNames, isCounted, reportExperiment } from './experiment.ts';
import { signFlipTest } from './sign-flip.ts';
import { tasksDefinedDifferently } from './task-definitions.ts';

export interface NamedSessions {
  name: string;
  sessions: Traits[];
}

const SIGNIFICANCE = 0.05;
/** With fewer, even a clean sweep has a p-value over the significance level. */
const FEWEST_DIFFERING = Math.ceil(Math.log2(2 / SIGNIFICANCE));

const tasksOf = ({ sessions }: NamedSessions) => new Set(sessions.filter(isCounted).map(({ taskId }) => taskId));

function differentInWords({ experiment, other, differentTasks, sharedTasks }: Omit<Comparison, 'summary'>): string {
  const tasks = `${countOf(differentTasks.length, 'task')} with the same id`;
  const cause = `${experiment.name} and ${other.name} define ${tasks} differently`;
  return sharedTasks > 0
    ? `Not paired: ${cause}.`
    : `${cause}, so no task is paired. Compare runs of the same benchmark and domain.`;
}

function resultInWords(comparison: Omit<Comparison, 'summary'>): string {
  const { experiment, other, sharedTasks, difference, better, worse, pValue, verdict } = comparison;
  if (difference === null || pValue === null) {
    return `${experiment.name} and ${other.name} have no finished task in common. Give the same task the same task_id in both.`;
  }
  const shared = countOf(sharedTasks, 'shared task');
  if (better + worse === 0) return `No difference: both passed equally often on each of ${shared}.`;
  const points = Number((100 * Math.abs(difference)).toFixed(1));
  const standing =
    points === 0 ? 'level with' : `${countOf(points, 'point')} ${difference > 0 ? 'ahead of' : 'behind'}`;
  const p = pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(3)}`;
  const facts = `${experiment.name} is ${standing} ${other.name}: better on ${better} and worse on ${worse} of ${shared}.`;
  if (verdict !== 'noise') return `${facts} That is more than noise (${p}).`;
  const tooFew =
    better + worse < FEWEST_DIFFERING ? ` It takes at least ${FEWEST_DIFFERING} tasks that differ to tell.` : '';
  return `${facts} That could be noise (${p}).${tooFew}`;
}

function inWords(comparison: Omit<Comparison, 'summary'>): string {
  if (comparison.differentTasks.length === 0) return resultInWords(comparison);
  const different = differentInWords(comparison);
  return comparison.sharedTasks > 0 ? `${resultInWords(comparison)} ${different}` : different;
}

export function compareExperiments(first: NamedSessions, second: NamedSessions): Comparison {
  const ownTasks = tasksOf(first);
  const otherTasks = tasksOf(second);
  const different = tasksDefinedDifferently(first.sessions.filter(isCounted), second.sessions.filter(isCounted));
  const isPaired = ({ taskId }: Traits) =>
    taskId !== null && ownTasks.has(taskId) && otherTasks.has(taskId) && !different.has(taskId);
  const experiment = reportExperiment(first.name, first.sessions.filter(isPaired));
  const other = reportExperiment(second.name, second.sessions.filter(isPaired));
  const otherRates = new Map(other.grid.map((task) => [task.taskId, passRate(task)]));
  const byTask = experiment.grid
    .map((task) => ({ taskId: task.taskId, difference: passRate(task) - (otherRates.get(task.taskId) ?? 0) }))
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  const differences = byTask.map(({ difference }) => difference);
  const { pValue, method } = signFlipTest(differences);
  const sharedTasks = byTask.length;
  const inBoth = sharedTasks + different.size;
  const lead = sumOf(differences, (difference) => difference);
  const direction = lead > 0 ? 'better' : 'worse';
  const verdict = pValue < SIGNIFICANCE ? direction : 'noise';
  const comparison: Omit<Comparison, 'summary'> = {
    experiment,
    other,
    sharedTasks,
    unsharedTasks: { experiment: ownTasks.size - inBoth, other: otherTasks.size - inBoth },
    differentTasks: [...different].sort(compareNames),
    byTask,
    better: differences.filter((difference) => difference > 0).length,
    worse: differences.filter((difference) => difference < 0).length,
    method,
    ...(sharedTasks > 0
      ? { difference: lead / sharedTasks, pValue, verdict }
      : { difference: null, pValue: null, verdict: 'no_shared_tasks' }),
  };
  return { ...comparison, summary: inWords(comparison) };
}
