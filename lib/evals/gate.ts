import { countOf } from '../figures.ts';
import type { Experiment } from './api.ts';

/** A rate that equals the threshold on paper may fall a hair under it in floating point. */
const ROUNDING = 1e-9;

export function checkGate({ passHatK, grid }: Experiment, k: number, minPassHat: number) {
  const value = passHatK[k - 1] ?? null;
  const asked = { k, minPassHat, value };
  if (value === null) {
    const shortest = grid.find(({ counted }) => counted === passHatK.length);
    const cause = shortest ? `task "${shortest.taskId}" has ${shortest.counted}` : 'no session has a task_id';
    const cure = passHatK.length > 0 ? 'Run more trials or lower --k.' : 'Send trials with a task_id and an outcome.';
    const message = `pass^${k} needs ${countOf(k, 'finished trial')} of every task, but ${cause}. ${cure}`;
    return { ...asked, passed: false, message };
  }
  const passed = value >= minPassHat - ROUNDING;
  const message = `pass^${k} is ${Number(value.toFixed(6))}, which ${passed ? 'meets' : 'is under'} the threshold of ${minPassHat}.`;
  return { ...asked, passed, message };
}
