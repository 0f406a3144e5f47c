import { countWhile, distinct, groupBy } from '../collections.ts';
import { percentile } from '../statistics.ts';
import { kindOf, PART_KINDS, type Part, partOf } from './setup.ts';
import { partsOnlyIn, type Stretch, shareWith } from './setup-diff.ts';

/*
 * Finds when an agent's set-up changed. Each part is followed through time, as had or lacked. A change is where a long
 * run of one ends or begins, more sharply than chance would have it. A line that comes and goes all along, such as
 * retrieved text or one arm of an A/B test, has no such run.
 */

/** Sessions that began at one time, or in one hour. */
export interface Entry extends Stretch {
  time: number;
}

/** From `time` on, sessions have or lack the part. */
export interface Shift {
  time: number;
  part: Part;
  has: boolean;
  /** For a version, the one before it. */
  replaces?: Part;
  /** All that came or went with it. */
  parts?: Part[];
}

/** Sessions in a row that all have a part or all lack it. An hour with both is a run of its own. */
interface Run {
  time: number;
  having: number;
  sessions: number;
}

const LEAST_RUN = 10;
const FEW_RUNS = 4;
const MANY_RUNS = 20;
const LEAST_NEW = 5;
const LEAST_OF_A_VERSION = 3;
/** How many neighbouring sessions a run is held against. */
const WINDOWS = [10, 30, 100, 300];
/** The share of the neighbours that must differ from a run that ends, and from one that begins. */
const LEAST_SHARE = { after: 0.15, before: 0.4 };

function runsOf(entries: readonly Entry[], part: Part): Run[] {
  const runs: Run[] = [];
  const isLike = (a: Run, b: Run) => a.having + b.having === 0 || a.having + b.having === a.sessions + b.sessions;
  const close = () => {
    const [earlier, last] = runs.slice(-2);
    if (!earlier || !last || !isLike(earlier, last)) return;
    earlier.having += last.having;
    earlier.sessions += last.sessions;
    runs.pop();
  };
  const kind = kindOf(part);
  let open: Run | undefined;
  for (const { time, setup, sessions } of entries) {
    if (!setup.kinds.has(kind)) continue;
    if (open?.time !== time) {
      close();
      open = { time, having: 0, sessions: 0 };
      runs.push(open);
    }
    open.sessions += sessions;
    if (setup.parts.has(part)) open.having += sessions;
  }
  close();
  return runs;
}

const fit = (hits: number, all: number) =>
  hits === 0 || hits === all ? 0 : hits * Math.log(hits / all) + (all - hits) * Math.log(1 - hits / all);

/** Whether the sessions on one side of a run differ from it, by the log of the likelihood ratio. */
function standsOut(runs: Run[], place: number, side: keyof typeof LEAST_SHARE, leastRatio: number): boolean {
  const run = runs[place] as Run;
  const step = side === 'after' ? 1 : -1;
  let unlike = 0;
  let seen = 0;
  let next = place + step;
  return WINDOWS.some((size) => {
    for (let other = runs[next]; other && seen < size; other = runs[next]) {
      seen += other.sessions;
      unlike += run.having > 0 ? other.sessions - other.having : other.having;
      next += step;
    }
    const isMany = unlike >= LEAST_NEW && unlike >= seen * LEAST_SHARE[side];
    return isMany && fit(unlike, seen) - fit(unlike, seen + run.sessions) >= leastRatio;
  });
}

/**
 * Sessions come in bursts, as from a batch job, so runs are longer than independent draws would make them. A run of a
 * part that comes and goes must therefore also stand out among that part's other runs.
 */
function leastRuns(runs: Run[], leastRatio: number) {
  const median = (some: Run[]) => percentile(Float64Array.from(some, ({ sessions }) => sessions).sort(), 50) ?? 0;
  const least = (isLike: (run: Run) => boolean) => {
    const alike = runs.filter(isLike);
    const usual = Math.max(median(runs), alike.length > FEW_RUNS ? median(alike) / Math.LN2 : 0);
    return Math.max(LEAST_RUN, runs.length < MANY_RUNS ? 0 : usual * leastRatio);
  };
  return { having: least((run) => run.having === run.sessions), lacking: least((run) => run.having === 0) };
}

function shiftsOf(entries: readonly Entry[], part: Part, leastRatio: number): Shift[] {
  const runs = runsOf(entries, part);
  const least = leastRuns(runs, leastRatio);
  return runs.flatMap(({ time, having, sessions }, place) => {
    if (sessions < (having > 0 ? least.having : least.lacking) || (having > 0 && having < sessions)) return [];
    const next = runs[place + 1];
    return [
      standsOut(runs, place, 'before', leastRatio) ? { time, part, has: having > 0 } : [],
      next && standsOut(runs, place, 'after', leastRatio) ? { time: next.time, part, has: having === 0 } : [],
    ].flat();
  });
}

/** A version that the sender states is a change without any test. */
function newVersions(entries: readonly Entry[]): Shift[] {
  const seen = new Map<Part, { time: number; sessions: number; earlier: number }>();
  let earlier = 0;
  for (const [time, own] of groupBy(entries, (entry) => entry.time)) {
    const before = earlier;
    for (const { setup, sessions } of own) {
      const part = partOf('version', setup);
      if (!part) continue;
      const known = seen.get(part) ?? { time, sessions: 0, earlier: before };
      seen.set(part, { ...known, sessions: known.sessions + sessions });
      earlier += sessions;
    }
  }
  return [...seen].flatMap(([part, { time, sessions, earlier }]) =>
    Math.min(sessions, earlier) >= LEAST_OF_A_VERSION ? { time, part, has: true } : [],
  );
}

/** The first entries from a place on, in one direction, that hold `count` sessions with or without a part. */
function nearest(entries: readonly Entry[], from: number, step: number, { part, has }: Shift, count: number): Entry[] {
  const found: Entry[] = [];
  for (let place = from, left = count; left > 0 && entries[place]; place += step) {
    const entry = entries[place] as Entry;
    if (!entry.setup.kinds.has(kindOf(part)) || entry.setup.parts.has(part) !== has) continue;
    found.push(entry);
    left -= entry.sessions;
  }
  return found;
}

/** One shift for each change, oldest first. `entries` are one agent's, in order of time. */
function shiftsAmong(entries: readonly Entry[], slots: ReadonlySet<Part>): Shift[] {
  const setups = distinct(entries.map(({ setup }) => setup));
  const parts = distinct(setups.flatMap((setup) => [...setup.parts])).filter(
    (part) => !slots.has(part) && part.kind !== 'environment',
  );
  const states = (part: Part) =>
    setups.map((setup) => (setup.parts.has(part) ? 1 : setup.kinds.has(kindOf(part)) ? 0 : '')).join();
  // More sessions give chance more places to show a run.
  const leastRatio = 6 + Math.log(entries.reduce((sum, { sessions }) => sum + sessions, 1));
  const shifts = [...groupBy(parts, (part) => `${part.kind} ${states(part)}`)]
    .flatMap(([name, [part]]) => (part && name.includes('0') ? shiftsOf(entries, part, leastRatio) : []))
    // A session has one version and one model, so the new one tells of the old one's end.
    .filter(({ part, has }) => has || (part.kind !== 'version' && part.kind !== 'model'))
    .concat(newVersions(entries))
    .sort((a, b) => a.time - b.time || PART_KINDS.indexOf(a.part.kind) - PART_KINDS.indexOf(b.part.kind));

  // Parts that change together are one change, and so are a rollout's beginning and its end.
  const reported = new Map<Part, boolean>();
  return shifts.flatMap((shift) => {
    if (reported.get(shift.part) === shift.has) return [];
    const first = countWhile(entries, ({ time }) => time < shift.time);
    const before = nearest(entries, first - 1, -1, { ...shift, has: !shift.has }, LEAST_RUN);
    const after = nearest(entries, first, 1, shift, LEAST_OF_A_VERSION);
    const [gone, come] = [partsOnlyIn(before, after), partsOnlyIn(after, before)];
    for (const part of gone) reported.set(part, false);
    for (const part of come) reported.set(part, true);
    reported.set(shift.part, shift.has);
    const versions = distinct(before.map(({ setup }) => partOf('version', setup)));
    const [replaces] = versions.sort((a, b) => shareWith(b, before) - shareWith(a, before));
    return { ...shift, replaces, parts: [shift.part, ...gone, ...come] };
  });
}

/** The shifts within one environment, or with none named, among all of an agent's sessions. */
export interface Timeline {
  environment?: string | null;
  shifts: Shift[];
}

/**
 * Environments change at different times, and would hide each other's changes, so each is followed apart. What shows
 * only across them, such as a new environment that comes with a new prompt, is a change of the whole.
 */
export function findShifts(entries: readonly Entry[], slots: ReadonlySet<Part>): Timeline[] {
  const environments = new Map(
    distinct(entries.map(({ setup }) => setup)).map((setup) => [setup, partOf('environment', setup)?.text ?? null]),
  );
  const apart = groupBy(entries, ({ setup }) => environments.get(setup));
  const whole = shiftsAmong(entries, slots);
  if (apart.size === 1) return [{ shifts: whole }];
  const timelines = Array.from(apart, ([environment, own]) => ({ environment, shifts: shiftsAmong(own, slots) }));
  const found = new Set(timelines.flatMap(({ shifts }) => shifts.flatMap(({ parts = [] }) => parts)));
  return [...timelines, { shifts: whole.filter(({ part }) => !found.has(part)) }];
}
