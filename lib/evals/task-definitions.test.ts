import { expect, test } from 'vitest';
import { imported } from '../../test/import.ts';
import { parseQuery } from '../query/parse.ts';
import { parseSort } from '../query/sort.ts';
import { compareExperiments } from './compare.ts';
import { comparisonText } from './text.ts';

const opening = (content) => [{ role: 'user', content }];
const tau = (words, ...instructions) =>
  instructions.map((instruction, task_id) => ({
    task_id,
    reward: 1,
    info: { task: { instruction } },
    traj: opening(words),
  }));
const tau2 = {
  tasks: [{ id: '0', user_scenario: { instructions: 'Book' } }],
  simulations: [{ id: 'x', task_id: '0', reward_info: { reward: 0 }, messages: opening('Hi') }],
};
/** As stored before definitions had digests. */
const older = (agent, metadata) => ({ session_id: 'old', turn: 1, agent, task_id: 0, outcome: 'success', metadata });

async function compared(first, second) {
  const { store } = await imported(first, { experiment: 'a' });
  await imported(second, { store, experiment: 'b' });
  const side = async (name) => {
    const request = { query: parseQuery(`experiment:${name}`), sort: parseSort('started'), limit: 10 };
    return { name, sessions: (await store.reader.listTraits(store.project, request)).sessions };
  };
  return compareExperiments(await side('a'), await side('b'));
}

test('only tasks with the same definition are paired, whatever their opening words', async () => {
  const comparison = await compared(tau('Hi', 'Book', 'Cancel'), tau('Good day', 'Book', 'Refund'));
  expect(comparison).toMatchObject({
    sharedTasks: 1,
    differentTasks: ['1'],
    unsharedTasks: { experiment: 0, other: 0 },
  });
  expect(comparisonText(comparison)).toContain('Not paired: a and b define 1 task with the same id differently.');
});

test.each([
  ['two benchmarks', tau('Hi', 'Book'), tau2, 0],
  ['an older import of another benchmark', older('tau2-bench', {}), tau('Hi', 'Book'), 0],
  ['an older import of another task', older('tau-bench', { instruction: 'Cancel' }), tau('Hi', 'Book'), 0],
  ['an older import of the same task', older('tau-bench', { instruction: 'Book' }), tau('Hi', 'Book'), 1],
  ['trials that state no definition', older('mine', { instruction: 'Be brief' }), tau('Hi', 'Book'), 1],
])('%s', async (_, first, second, sharedTasks) => {
  const comparison = await compared(first, second);
  expect([comparison.sharedTasks, /differently/.test(comparison.summary)]).toEqual([sharedTasks, sharedTasks === 0]);
});
