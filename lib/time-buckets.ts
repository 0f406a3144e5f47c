import { DAY, HOUR, MINUTE, SECOND } from './units.ts';

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** What the clocks of a zone show at an instant, as if that reading were UTC. */
function wallClockOf(timeZone: string): (instant: number) => number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (instant) => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(instant)) ?? [];
    const offset = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
    return sign === '-' ? instant - offset : instant + offset;
  };
}

/**
 * Where the buckets that hold `first` to `last` begin, and then where the last one ends. Buckets longer than an hour
 * keep to the zone's clocks, so a day runs from midnight to midnight and may have 23 or 25 hours.
 */
export function bucketEdges(first: number, last: number, bucketMs: number, timeZone = 'UTC'): number[] {
  const wallClock = wallClockOf(bucketMs > HOUR ? timeZone : 'UTC');
  // Around a change of the clocks a reading may come twice or never, so both offsets are tried.
  const firstReaching = (reading: number) =>
    Math.min(
      ...[reading - DAY, reading + DAY]
        .map((near) => reading - (wallClock(near) - near))
        .filter((instant) => wallClock(instant) >= reading),
    );
  const edges = new Set<number>();
  for (let n = Math.floor(wallClock(first) / bucketMs); ; n++) {
    const edge = firstReaching(n * bucketMs);
    edges.add(edge);
    if (edge > last) return [...edges];
  }
}
