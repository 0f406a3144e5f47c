import type { Finding } from '../api/session.ts';
import type { Session } from '../model/session.ts';

/** A loop that ends this near the session's end was never left. */
const LAST_TURNS = 3;

/** Whether the agent got past what a finding reports. */
export function isResolved({ kind, turns: at }: Finding, { turns, outcome }: Session): boolean {
  const last = at.at(-1) ?? 0;
  const own = turns[last - 1];
  const later = turns.slice(last);
  const worked = (name?: string) =>
    later.some(({ calls }) => calls.some((call) => call.error === undefined && call.name === (name ?? call.name)));
  const failed = own?.calls.filter(({ error }) => error !== undefined) ?? [];
  switch (kind) {
    case 'loop':
      return later.length > LAST_TURNS;
    case 'unknown_tool':
      return worked();
    case 'invalid_arguments':
    case 'invented_id':
    case 'ignored_error':
      return failed.length > 0 && failed.every(({ name }) => worked(name));
    case 'abandonment':
      return outcome !== 'abandoned' && later.length > 0;
    case 'cut_off':
      return later[0] !== undefined && later[0].runId === own?.runId && later[0].thread === own.thread;
    default:
      return false;
  }
}
