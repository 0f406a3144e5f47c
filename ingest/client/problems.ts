import type { Problem } from './api.ts';

export type Report = (problem: Problem) => void;

const REPEAT_AFTER_MS = 60_000;
const MESSAGES_REMEMBERED = 100;

/** Warns on the console. The same message is repeated at most once a minute, with all that it has cost since. */
export function consoleReport(now: () => number): Report {
  const warned = new Map<string, { at: number; untold: number }>();
  return ({ lost, message }) => {
    const last = warned.get(message);
    if (last && now() - last.at < REPEAT_AFTER_MS) {
      last.untold += lost;
      return;
    }
    if (warned.size >= MESSAGES_REMEMBERED) warned.clear();
    warned.set(message, { at: now(), untold: 0 });
    const count = lost + (last?.untold ?? 0);
    console.warn(`turnreel: ${count > 0 ? `Lost ${count} record${count === 1 ? '' : 's'}. ` : ''}${message}`);
  };
}

/** A handler may throw, reject, or record something and so cause another problem. None of it reaches the agent. */
export function contained(report: Report): Report {
  let reporting = false;
  return (problem) => {
    if (reporting) return;
    reporting = true;
    try {
      Promise.resolve(report(problem)).catch(() => {});
    } catch {
      // An error in the user's own error handler is dropped, since there is no other place to report it.
    } finally {
      reporting = false;
    }
  };
}
