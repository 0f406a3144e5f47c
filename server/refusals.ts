import type { RefusedRequest } from '../lib/api/reports.ts';
import { excerpt } from '../lib/text.ts';
import { isoTime } from '../lib/units.ts';

/** For each project, so that one sender's flood hides no other's refusals. */
const REFUSALS_KEPT = 50;

/** The requests lately refused, so that "I sent it and nothing shows" has an answer. They quote input, so they stay off the disk. */
export class Refusals {
  private readonly recent = new Map<string, RefusedRequest[]>();

  constructor(private readonly now: () => number) {}

  add(project: string, route: string, status: number, reason: string): void {
    const entry = { route: excerpt(route, 100), status, message: excerpt(reason, 400) };
    const earlier = this.of(project);
    const same = earlier.find((old) => old.route === entry.route && old.message === entry.message);
    const others = earlier.filter((old) => old !== same).slice(0, REFUSALS_KEPT - 1);
    this.recent.set(project, [{ ...entry, at: isoTime(this.now()), times: (same?.times ?? 0) + 1 }, ...others]);
  }

  of(project: string): RefusedRequest[] {
    return this.recent.get(project) ?? [];
  }
}
