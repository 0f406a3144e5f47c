import { setTimeout as sleep } from 'node:timers/promises';
import { TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';
import type { Archive } from './segment.ts';

const DEADLINE_MS = 5 * SECOND;
const FAIL_FAST_MS = 20 * SECOND;

/** For reads that other work waits behind: one that hangs is given up, and for a while the next ones fail at once. */
export function withDeadline(archive: Archive, now: () => number, deadlineMs = DEADLINE_MS): Archive {
  let failFastUntil = 0;
  const silence = () =>
    new TurnreelError('unavailable', 'The archive does not answer. Check the store at --archive-url.');
  return {
    ...archive,
    async read(...range) {
      if (now() < failFastUntil) throw silence();
      const answered = new AbortController();
      const deadline = sleep(deadlineMs, undefined, { signal: answered.signal }).then(() => {
        failFastUntil = now() + FAIL_FAST_MS;
        throw silence();
      });
      return Promise.race([archive.read(...range), deadline]).finally(() => answered.abort());
    },
  };
}
