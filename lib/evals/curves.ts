import { distinct } from '../collections.ts';
import { countOf, formatCount } from '../figures.ts';
import type { TaskRow } from './api.ts';
import { passAtK, passHatK } from './estimators.ts';

export interface CurvePoint {
  k: number;
  /** The tasks that have k finished trials in every experiment. */
  taskIds: string[];
  /** One for each experiment. */
  chances: { passAtK: number; passHatK: number }[];
}

/** Each task's fewest finished trials in any of the experiments, for the tasks that all have finished. */
function trialsByTask(grids: TaskRow[][]): [taskId: string, trials: number][] {
  const counts = grids.map((grid) => new Map(grid.map(({ taskId, counted }) => [taskId, counted])));
  return (grids[0] ?? [])
    .map(({ taskId }): [string, number] => [taskId, Math.min(...counts.map((own) => own.get(taskId) ?? 0))])
    .filter(([, trials]) => trials > 0);
}

/**
 * pass@k and pass^k for each k that at least half of the tasks reach, each over the tasks that reach it. As far as all
 * tasks do, these are the report's own figures.
 */
export function curvePoints(grids: TaskRow[][]): CurvePoint[] {
  const tasks = trialsByTask(grids);
  const rising = tasks.map(([, trials]) => trials).sort((a, b) => a - b);
  const ends = distinct(rising.slice(0, Math.floor(rising.length / 2) + 1));
  return ends.flatMap((end, n) => {
    const reaching = new Set(tasks.flatMap(([taskId, trials]) => (trials >= end ? taskId : [])));
    const taskIds = [...reaching];
    const curves = grids
      .map((grid) => grid.filter(({ taskId }) => reaching.has(taskId)))
      .map((own) => ({ any: passAtK(own), all: passHatK(own) }));
    return Array.from({ length: end }, (_, drawn) => ({
      k: drawn + 1,
      taskIds,
      chances: curves.map(({ any, all }) => ({ passAtK: any[drawn] ?? 0, passHatK: all[drawn] ?? 0 })),
    })).slice(ends[n - 1] ?? 0);
  });
}

/** Why the curves over all tasks end where they do, if some tasks have more trials than others. */
export function whyCurvesEnd(grids: TaskRow[][]): string | undefined {
  const tasks = trialsByTask(grids);
  const fewest = tasks.reduce((least, [, trials]) => Math.min(least, trials), Infinity);
  const short = tasks.filter(([, trials]) => trials === fewest);
  if (short.length === tasks.length) return undefined;
  const who =
    short.length === 1
      ? `Task ${short[0]?.[0]} has`
      : `${formatCount(short.length)} of the ${formatCount(tasks.length)} tasks have`;
  return `${who} only ${countOf(fewest, 'finished trial')}, so the figures for all tasks end at k = ${fewest}.`;
}
