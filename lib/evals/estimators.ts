import { sumOf } from '../collections.ts';
import type { Experiment, TaskRow } from './api.ts';

type Passes = Pick<TaskRow, 'passed' | 'counted'>;

export const passRate = ({ passed, counted }: Passes) => passed / counted;

/** For each k, the mean chance that k of a task's trials, drawn without replacement, all come from `among`. */
function chancesOfAll(tasks: Passes[], among: (task: Passes) => number): number[] {
  const length = tasks.reduce((fewest, { counted }) => Math.min(fewest, counted), tasks[0]?.counted ?? 0);
  let chances = tasks.map((task) => ({ task, chance: 1 }));
  // C(among, k) / C(counted, k) as a running product, since the binomials themselves overflow.
  return Array.from({ length }, (_, drawn) => {
    chances = chances.map(({ task, chance }) => ({
      task,
      chance: (chance * Math.max(0, among(task) - drawn)) / (task.counted - drawn),
    }));
    return sumOf(chances, ({ chance }) => chance) / tasks.length;
  });
}

export const passHatK = (tasks: Passes[]) => chancesOfAll(tasks, ({ passed }) => passed);

export const passAtK = (tasks: Passes[]) =>
  chancesOfAll(tasks, ({ passed, counted }) => counted - passed).map((allFail) => 1 - allFail);

const Z_95 = 1.959964;

/** How many independent trials the tasks are worth: one a task if its trials always agree, at most all there are. */
function effectiveTrials(tasks: Passes[], mean: number): number {
  const widestVariance = mean * (1 - mean);
  if (widestVariance === 0) return tasks.length;
  const squares = sumOf(tasks, (task) => (passRate(task) - mean) ** 2);
  // One imagined task of the widest variance keeps a few tasks that happen to agree from looking certain.
  const variance = Math.min(widestVariance, (squares + widestVariance) / tasks.length);
  const ifIndependent = tasks.length ** 2 / sumOf(tasks, ({ counted }) => 1 / counted);
  return Math.min(ifIndependent, (tasks.length * widestVariance) / variance);
}

/** The mean of the tasks' pass rates, with Wilson's interval at the effective number of trials. */
export function successRate(tasks: Passes[]): Experiment['successRate'] {
  if (tasks.length === 0) return null;
  const value = sumOf(tasks, passRate) / tasks.length;
  const pull = Z_95 ** 2 / effectiveTrials(tasks, value);
  const centre = (value + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * value * (1 - value) + pull ** 2 / 4) / (1 + pull);
  return { value, low: value === 0 ? 0 : centre - reach, high: value === 1 ? 1 : centre + reach };
}
