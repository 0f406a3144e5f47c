import type { PlayedSession } from './play.ts';
import { nth, type Random } from './random.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Traffic in each hour of the day (UTC), in tenths of the peak. */
const TRAFFIC_BY_HOUR = [1, 1, 0.5, 0.5, 0.5, 1, 2, 4, 7, 9, 10, 9, 7, 8, 10, 10, 9, 7, 6, 5, 4, 3, 2, 1.5];
const WEEKEND_SHARE = 0.55;

function traffic(time: number): number {
  const date = new Date(time);
  const weekend = date.getUTCDay() === 0 || date.getUTCDay() === 6;
  return (nth(TRAFFIC_BY_HOUR, date.getUTCHours()) / 10) * (weekend ? WEEKEND_SHARE : 1);
}

/** When a session starts: within the week before `now`, and early enough to have ended. */
export function startTime(session: PlayedSession, now: number, random: Random): number {
  const latest = now - session.durationMs;
  const { trial, daysAgo = { from: 7, to: 0 } } = session.story;
  if (trial) return latest - trial.hoursAgo * HOUR_MS - random.int(0, HOUR_MS);
  let time: number;
  do time = random.int(now - daysAgo.from * DAY_MS, latest - daysAgo.to * DAY_MS);
  while (!random.chance(traffic(time)));
  return time;
}
