import type { RefusedRequest } from '../lib/api/reports.ts';
import { excerpt } from '../lib/text.ts';
import { isoTime } from '../lib/units.ts';

/** For each project, so that one sender's flood hides no other's refusals. */
const REFUSALS_KEPT = 50;

/** The requests lately refused, so that "I sent it and nothing shows" has an answer. They quote input, so they stay off the disk. */
export class Refusals {
  private readonly recent = new Map<string | undefined, RefusedRequest[]>();

  constructor(private readonly now: () => number) {}

  /** A request with no known key has no project. */
  add(project: string | undefined, route: string, status: number, reason: string): void {
    const entry = { route: excerpt(route, 100), status, message: excerpt(reason, 400) };
    const earlier = this.recent.get(project) ?? [];
    const same = earlier.find((old) => old.route === entry.route && old.message === entry.message);
    const others = earlier.filter((old) => old !== same).slice(0, REFUSALS_KEPT - 1);
    this.recent.set(project, [{ ...entry, at: isoTime(this.now()), times: (same?.times ?? 0) + 1 }, ...others]);
  }

  /** Newest first. Those without a project may have been meant for any. */
  of(project: string, { withUnknown = false } = {}): RefusedRequest[] {
    const owners = withUnknown ? [project, undefined] : [project];
    return owners.flatMap((owner) => this.recent.get(owner) ?? []).sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  }
}
