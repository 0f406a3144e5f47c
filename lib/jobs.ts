import { isoTime } from './units.ts';

/** One piece of work that someone asked for, such as a judge's run over a query. */
export interface Run<Request, Progress> {
  id: string;
  state: 'running' | 'done' | 'cancelled' | 'stopped';
  /** Why it stopped. */
  problem: string | null;
  /** All that any server needs to carry it out. */
  request: Request;
  progress: Progress;
  /** False until a server has taken it up. */
  begun: boolean;
  /** Includes the worst that the calls under way can cost. */
  spentUsd: number;
}

/** What was spent outside runs on one day, in UTC. */
export interface DailySpending {
  day: string;
  usd: number;
}

export interface JobId {
  project: string;
  kind: string;
  /** Tells a project's jobs of one kind apart. It is empty if there is only one. */
  name: string;
}

/** What the servers on a store share of a job. */
export interface JobRow<Request = unknown, Progress = unknown, State = unknown> extends JobId {
  version: number;
  /** The latest run. */
  run: Run<Request, Progress> | null;
  /** When this rises, the server that is at work on the job stops. */
  cancellations: number;
  spending: DailySpending | null;
  /** Whatever else this kind of job remembers. */
  state: State;
}

/** The run that has not ended, whether or not a server is at work on it. */
export const openRun = <Request, Progress>({ run }: JobRow<Request, Progress>) =>
  run?.state === 'running' ? run : undefined;

const dayOf = (now: number) => isoTime(now).slice(0, 10);

export const spentToday = (spending: DailySpending | null, now: number) =>
  spending?.day === dayOf(now) ? spending.usd : 0;

/**
 * A call is added at its highest possible cost, and then corrected. That leaves rounding errors, or less than nothing
 * after midnight.
 */
export const addUsd = (spent: number, change: number) => Math.max(0, Number((spent + change).toFixed(10)));

export function addSpending(spending: DailySpending | null, usd: number, now: number): DailySpending {
  return { day: dayOf(now), usd: addUsd(spentToday(spending, now), usd) };
}
