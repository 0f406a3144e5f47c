import type { Experiment } from '../../lib/evals/api.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { anyOf, fieldTerm, noneOf, presentTerm } from '../../lib/query/write.ts';
import { withParams } from '../_api/client.ts';
import { termBatches } from '../_charts/term-batches.ts';

/** The trials that an experiment's figures count, and that `term` finds too. */
export function trialsHref(name: string, term?: string): string {
  const counted = [presentTerm('task'), noneOf(fieldTerm('outcome', 'running'))];
  return withParams('/', { q: narrowQuery(fieldTerm('experiment', name), ...counted, term) });
}

const taskTerm = (taskId: string) => fieldTerm('task', taskId);

/** The counted trials of some tasks. Null if neither these tasks nor the others are few enough to name in a query. */
export function tasksHref({ name, grid }: Pick<Experiment, 'name' | 'grid'>, taskIds: string[]): string | null {
  const chosen = new Set(taskIds);
  const others = grid.flatMap(({ taskId, counted }) => (counted > 0 && !chosen.has(taskId) ? taskId : []));
  if (others.length === 0) return trialsHref(name);
  const named = others.length < taskIds.length ? others : taskIds;
  if (termBatches(named, taskTerm).length !== 1) return null;
  const term = anyOf(named.map(taskTerm));
  return trialsHref(name, named === others ? noneOf(term) : term);
}
