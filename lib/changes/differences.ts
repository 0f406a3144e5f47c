import { distinct, groupBy, sumOf } from '../collections.ts';
import { evidenceOf } from '../fisher.ts';
import type { Difference } from './api.ts';
import { rankTest } from './rank-test.ts';

type Kind = Difference['kind'];

/** What is known of the sessions of one side, in every tier. */
export interface Sample {
  sessions: number;
  /** How many sessions have each trait. */
  counts: { kind: Kind; key: string | null; sessions: number }[];
  /** A figure of each session that has it. */
  figures: { kind: Kind; key: string | null; values: number[] }[];
}

/** The chance of reporting any difference between two sets that differ by chance alone. */
const FALSE_ALARM_RATE = 0.02;
/** With fewer, the rank test's approximation does not hold. */
const LEAST_VALUES = 8;

export const meanOf = (values: readonly number[] = []) =>
  values.length > 0 ? sumOf(values, (value) => value / values.length) : null;

function paired<T extends { kind: Kind; key: string | null }>(a: T[], b: T[]) {
  const nameOf = ({ kind, key }: T) => `${kind} ${key}`;
  const [inA, inB] = [groupBy(a, nameOf), groupBy(b, nameOf)];
  return distinct([...inA.keys(), ...inB.keys()]).map((name) => {
    const [first, second] = [inA.get(name)?.[0], inB.get(name)?.[0]];
    const { kind, key } = (first ?? second) as T;
    return { kind, key, first, second };
  });
}

/** By Fisher's exact test, two-sided. */
function shareDifferences(a: Sample, b: Sample): Difference[] {
  return paired(a.counts, b.counts).map(({ kind, key, first, second }) => {
    const own = { sessions: a.sessions, affected: first?.sessions ?? 0 };
    const other = { sessions: b.sessions, affected: second?.sessions ?? 0 };
    const all = { sessions: a.sessions + b.sessions, affected: own.affected + other.affected };
    const evidence = Math.max(evidenceOf(own, all), evidenceOf(other, all));
    return { kind, key, a: own.affected / a.sessions, b: other.affected / b.sessions, pValue: 2 * 10 ** -evidence };
  });
}

function meanDifferences(a: Sample, b: Sample): Difference[] {
  return paired(a.figures, b.figures).flatMap(({ kind, key, first, second }) => {
    if (!first || !second || Math.min(first.values.length, second.values.length) < LEAST_VALUES) return [];
    const { pValue, rose } = rankTest(first.values, second.values);
    const [before, after] = [meanOf(first.values) ?? 0, meanOf(second.values) ?? 0];
    // Means that move against the ranks would tell the reader the opposite of what was found.
    return { kind, key, a: before, b: after, pValue: rose === after > before ? pValue : 1 };
  });
}

/** What chance does not explain, allowing for the number of tests by Holm's method. */
export function differencesOf(a: Sample, b: Sample): Difference[] {
  if (a.sessions === 0 || b.sessions === 0) return [];
  const tests = [...shareDifferences(a, b), ...meanDifferences(a, b)].sort((x, y) => x.pValue - y.pValue);
  let adjusted = 0;
  return tests.flatMap((test, place) => {
    adjusted = Math.max(adjusted, test.pValue * (tests.length - place));
    return adjusted <= FALSE_ALARM_RATE ? { ...test, pValue: adjusted } : [];
  });
}
