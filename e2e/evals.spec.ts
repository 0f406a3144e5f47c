import { expect } from '@playwright/test';
import { expectAccessible, rows, test } from './product.ts';

const TASKS = ['a', 'b', 'c', 'd', 'e', '<b>f</b>'];

/** Each task is tried twice. Every trial looks the order up; one that passes then refunds it, and the rest cancel it. */
const experiment = (name: string, passes: number) =>
  TASKS.flatMap((task_id) =>
    [1, 2].flatMap((trial) => {
      const about = { session_id: `${name}-${task_id}-${trial}`, experiment: name, task_id, trial };
      const [tool, outcome] = trial <= passes ? ['refund_order', 'success'] : ['cancel_order', 'failure'];
      return [
        { ...about, turn: 1, input: 'I want my money back', tool_call: { name: 'find_order' }, tool_result: 'found' },
        { ...about, turn: 2, tool_call: { name: tool }, tool_result: 'done', outcome },
      ];
    }),
  );

test('an experiment shows as it arrives, with curves and a grid whose cells open sessions', async ({
  page,
  product,
}) => {
  await page.goto(`${product.url}/evals`);
  await expect(page.getByText('No experiments yet')).toBeVisible();
  await product.send(experiment('old', 1));
  await expect(page.getByRole('list', { name: 'Figures' })).toContainText('Success rate 50%');

  const curves = page.getByRole('region', { name: 'pass@k and pass^k' });
  await curves.getByRole('button', { name: 'Show as a table' }).click();
  await expect(curves.getByRole('cell')).toHaveText(['50%', '50%', '100%', '0%']);
  await expectAccessible(page);
  await expect(page.getByRole('rowheader', { name: '<b>f</b>' })).toBeVisible();
  await page.getByRole('link', { name: 'old, task c, trial 2: Failure' }).click();
  await expect(page).toHaveURL(/\/session\?id=old-c-2/);
});

test('two experiments are compared, and two trials shown from where they part', async ({ page, product }) => {
  await product.send([...experiment('old', 1), ...experiment('new', 2)]);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 390, height: 844 });
  const expectUsable = async () => {
    await expectAccessible(page);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  };
  await page.goto(`${product.url}/evals?experiment=new`);
  await page.getByRole('combobox', { name: 'Compare with' }).selectOption('old');
  const verdict = page.getByText(/new is 50 points ahead of old.* more than noise/);
  await expect(verdict).toBeVisible();
  await expectUsable();

  await page.getByRole('link', { name: 'Task b side by side' }).click();
  await expect(page.getByText('They part at turn 2.')).toBeVisible();
  await page.reload();
  const first = page.getByRole('region', { name: 'First session' });
  await expect(first.getByRole('article')).toHaveText([/refund_order/]);
  await expect(page.getByRole('region', { name: 'Second session' }).getByRole('article')).toHaveText([/cancel_order/]);
  await first.getByRole('button', { name: 'Show 1 earlier turn' }).click();
  await expect(first).toContainText('find_order');
  await expectUsable();

  await page.getByRole('combobox', { name: 'Second trial' }).selectOption('old-b-1');
  await expect(page.getByText('They never part')).toBeVisible();
  await page.getByRole('button', { name: 'All tasks' }).click();
  await expect(verdict).toBeVisible();
});

test('a new task with one trial leaves the curves whole, and marks open their own trials', async ({
  page,
  product,
}) => {
  const extra = { experiment: 'old', turn: 1, response: 'Done' };
  await product.send([
    ...experiment('old', 1),
    { ...extra, session_id: 'new', task_id: 'new', input: 'A new task', outcome: 'success' },
    { ...extra, session_id: 'stray', input: 'No task', outcome: 'success' },
  ]);
  await page.goto(`${product.url}/evals`);
  const curves = page.getByRole('region', { name: 'pass@k and pass^k' });
  await expect(curves).toContainText('Task new has only 1 finished trial');
  for (const [name, trials] of [
    ['pass^k: 0%, k = 2, 6 tasks', 12],
    ['Always: 1 task', 1],
    ['Success rate', 13],
  ] as const) {
    await page.getByRole('link', { name }).click();
    await expect(rows(page)).toHaveCount(trials);
    await page.goBack();
  }
});

test('side by side shows a model error and a failed call where they part', async ({ page, product }) => {
  const find = { input: 'Refund it', tool_call: { name: 'find_order' }, tool_result: 'found' };
  const trials = {
    passes: [find, { tool_call: { name: 'refund_order' }, tool_result: 'done', outcome: 'success' }],
    limited: [find, { model_call: { model: 'gpt-4o', error: '429 Too Many Requests' }, outcome: 'failure' }],
    offline: [{ ...find, tool_result: { error: 'orders offline' } }, { tool_call: { name: 'apologise' } }],
  };
  await product.send(
    Object.entries(trials).flatMap(([id, turns]) => turns.map((turn, n) => ({ ...turn, session_id: id, turn: n + 1 }))),
  );
  const second = page.getByRole('region', { name: 'Second session' });
  await page.goto(`${product.url}/evals?left=passes&right=limited`);
  await expect(page.getByText('They part at turn 2. A model call fails in only one of them.')).toBeVisible();
  await expect(second.getByRole('article')).toHaveText([/429 Too Many Requests/]);
  await page.goto(`${product.url}/evals?left=passes&right=offline`);
  await expect(page.getByText(/They part at turn 1.*Their calls differ from turn 2/)).toBeVisible();
  await expect(second.getByRole('article').first()).toContainText('orders offline');
});
