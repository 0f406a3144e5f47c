import { groupBy } from '../collections.ts';
import type { Traits } from '../traits.ts';

/** The agents that imported benchmark results are given. */
const BENCHMARKS = new Set(['tau-bench', 'tau2-bench']);

type Sign = (trial: Traits) => string | undefined;

const digestOf: Sign = ({ metadata }) => metadata.task_digest?.join();

const ofBenchmark =
  (sign: Sign): Sign =>
  (trial) =>
    BENCHMARKS.has(trial.agent ?? '') ? sign(trial) : undefined;

/** What a benchmark's trial tells of its task when it has no digest. None of it varies between trials. */
const PARTIAL_SIGNS = [
  ofBenchmark(({ agent }) => agent ?? undefined),
  ...['domain', 'instruction', 'expected_tools'].map((key) => ofBenchmark(({ metadata }) => metadata[key]?.join())),
];

/** Undefined if either side does not say. */
function differBy(sign: Sign, own: Traits[], others: Traits[]): boolean | undefined {
  const ownValues = new Set(own.flatMap((trial) => sign(trial) ?? []));
  const otherValues = new Set(others.flatMap((trial) => sign(trial) ?? []));
  if (ownValues.size === 0 || otherValues.size === 0) return undefined;
  return ownValues.size !== otherValues.size || [...ownValues].some((value) => !otherValues.has(value));
}

/** The task ids that stand for another task on each side. Without a sign of that, an id is trusted. */
export function tasksDefinedDifferently(first: Traits[], second: Traits[]): Set<string> {
  const othersOf = groupBy(second, ({ taskId }) => taskId);
  const different = new Set<string>();
  for (const [taskId, own] of groupBy(first, (trial) => trial.taskId)) {
    const others = othersOf.get(taskId) ?? [];
    const differs = differBy(digestOf, own, others) ?? PARTIAL_SIGNS.some((sign) => differBy(sign, own, others));
    if (taskId !== null && differs) different.add(taskId);
  }
  return different;
}
