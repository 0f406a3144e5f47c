import { distinct, sumOf } from '../collections.ts';
import type { SetupDiff } from './api.ts';
import { type KnownSetup, kindOf, type Part, type PartKind, partText, slotsAmong } from './setup.ts';

/** Some sessions that have one set-up. */
export interface Stretch {
  setup: KnownSetup;
  sessions: number;
}

/** Within this of all or none, a few strays do not hide a difference. */
const STRAYS = 0.1;

/** The share of sessions that have a part, among those whose parts of that kind are known. */
export function shareWith(part: Part, stretches: readonly Stretch[]): number {
  const count = (has: (setup: KnownSetup) => boolean) =>
    sumOf(stretches, ({ setup, sessions }) => (has(setup) ? sessions : 0));
  return count(({ parts }) => parts.has(part)) / count(({ kinds }) => kinds.has(kindOf(part)));
}

/** The parts that nearly all of `own` have, and nearly none of `others`. */
export function partsOnlyIn(own: readonly Stretch[], others: readonly Stretch[]): Part[] {
  const largestFirst = own.toSorted((x, y) => y.sessions - x.sessions);
  const parts = distinct(largestFirst.flatMap(({ setup }) => [...setup.parts]));
  return parts.filter((part) => shareWith(part, own) >= 1 - STRAYS && shareWith(part, others) <= STRAYS);
}

/** `slots` are the lines that vary. By default these sessions tell which those are. */
export function setupDiff(a: readonly Stretch[], b: readonly Stretch[], slots?: ReadonlySet<Part>): SetupDiff {
  const varying = slots ?? slotsAmong([...a, ...b].map(({ setup }) => setup));
  const [gone, come] = [partsOnlyIn(a, b), partsOnlyIn(b, a)];
  const texts = (parts: Part[], kind: PartKind) =>
    parts.flatMap((part) => (part.kind === kind && !varying.has(part) ? partText(part) : []));
  // Two agents have parts of their own, even where the text is the same.
  const diffOf = (kind: PartKind) => {
    const [removed, added] = [texts(gone, kind), texts(come, kind)];
    return {
      removed: removed.filter((text) => !added.includes(text)),
      added: added.filter((text) => !removed.includes(text)),
    };
  };
  const redefined = texts(gone, 'definition').filter((name) => texts(come, 'definition').includes(name));
  return {
    prompt: diffOf('prompt'),
    tools: { ...diffOf('tools'), changed: redefined.filter((name) => !texts(gone, 'tools').includes(name)) },
    models: diffOf('model'),
    versions: diffOf('version'),
  };
}
