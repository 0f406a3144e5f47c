import { expect, type Page } from '@playwright/test';
import { rows, test } from './product.ts';
import { answered, mixed } from './records.ts';

const chart = (page: Page, name: string) => page.getByRole('region', { name });
const totals = (page: Page) => page.getByRole('list', { name: 'Totals' });

const sessions = [
  ...mixed,
  answered('last', 'Fails at the end of the hour', { minute: 59, outcome: 'failure' }),
  answered('next', 'Fails on the hour', { minute: 60, outcome: 'failure' }),
  { ...answered('other', 'Fails for another agent', { minute: 10, outcome: 'failure' }), agent: 'night "shift"' },
  { ...answered('local', 'Runs at home', { minute: 130 }), model_call: { model: 'my model', tokens_in: 10 } },
];

test('a mark leads to exactly its sessions', async ({ page, product }) => {
  await product.send(sessions);
  await page.goto(`${product.url}/overview`);
  await page.getByRole('button', { name: 'Show all sessions' }).click();
  const outcomes = chart(page, 'Sessions by outcome');
  const mark = outcomes.getByRole('link', { name: 'Failure: 2, Jan 5' });
  await mark.click();
  await expect(rows(page)).toHaveText(['Fails at the end of the hour', 'Fails for another agent']);

  await page.goBack();
  await chart(page, 'Cost by model').getByRole('link', { name: 'my model unpriced' }).click();
  await expect(rows(page)).toHaveText(['Runs at home']);

  await page.goBack();
  await chart(page, 'Latency')
    .getByRole('link', { name: /^P99: 4\d\.\d s/ })
    .click();
  await expect(rows(page)).toHaveText(['Plan my trip']);

  await page.goBack();
  await page.getByLabel('Agent', { exact: true }).selectOption('night "shift"');
  await expect(totals(page)).toContainText('Sessions 1');
  await outcomes.getByRole('link', { name: 'Failure: 1' }).click();
  await expect(rows(page)).toHaveText(['Fails for another agent']);
});

test('marks are reached by the arrow keys, and as a table', async ({ page, product }) => {
  await product.send(sessions);
  await page.goto(`${product.url}/overview?range=all`);
  const outcomes = chart(page, 'Sessions by outcome');
  await outcomes.getByRole('button', { name: 'Show as a table' }).focus();
  await expect(outcomes.getByRole('group').getByRole('link')).toHaveCount(6);
  for (const key of ['Tab', 'ArrowRight', 'ArrowUp']) await page.keyboard.press(key);
  await expect(outcomes.locator('.recharts-tooltip-wrapper')).toContainText('10:00');
  // New figures leave the focus where it is.
  await product.send(answered('late', 'Arrives late', { minute: 5 }));
  await expect(totals(page)).toContainText('Sessions 9');
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveText(['Plan my trip']);

  await page.goBack();
  await outcomes.getByRole('button', { name: 'Show as a table' }).click();
  await expect(page).toHaveURL(/table=outcomes/);
  await page.reload();
  await expect(outcomes.getByRole('table').getByRole('link')).toHaveText(['2', '3', '1', '1', '1', '1']);
  await outcomes.getByRole('table').getByRole('link').last().click();
  await expect(rows(page)).toHaveText(['Refund order 4417']);
});

test('totals are unchanged after sessions are dropped', async ({ page, product }) => {
  // Enough for the agent to be past its warm-up.
  const plain = Array.from({ length: 120 }, (_, minute) => answered(`s-${minute}`, 'Hello', { minute }));
  await product.send([...plain, ...mixed]);
  const figures = async () => {
    await page.goto(`${product.url}/overview?range=all`);
    await expect(totals(page)).toContainText('Sessions 124');
    return page.getByRole('main').ariaSnapshot();
  };
  const before = await figures();
  expect(before).toContain('$1.65');

  await product.start('--hold', '0s', '--idle', '0s', '--sample-rate', '0');
  await page.goto(`${product.url}/storage`);
  await page.getByRole('button', { name: 'Run maintenance' }).click();
  await expect(page.getByLabel('Maintenance')).toContainText('Done');
  await expect(page.getByRole('link', { name: /^Dropped 121 sessions/ })).toBeVisible();
  expect(await figures()).toBe(before);
});

test('at any width, the middle of every mark takes its own click', async ({ page, product }) => {
  await product.post('/api/demo');
  await page.goto(`${product.url}/overview`);
  await expect(chart(page, 'Latency').getByRole('link', { name: /^P99:/ }).first()).toBeVisible();
  const covered = () =>
    page.locator('svg a').evaluateAll((marks) =>
      marks.flatMap((mark) => {
        const { x, y, width, height } = mark.getBoundingClientRect();
        const hit = mark.ownerDocument.elementFromPoint(x + width / 2, y + height / 2);
        return mark.contains(hit) ? [] : mark.getAttribute('aria-label');
      }),
    );
  for (const width of [1440, 1280, 1024, 390]) {
    await page.setViewportSize({ width, height: 4500 });
    await expect.poll(covered).toEqual([]);
  }
});

test('future sessions, and those with no agent, model or usage, are told apart', async ({ page, product }) => {
  const at = (id: string, hoursAgo: number) => ({ ...answered(id, id), timestamp: Date.now() - hoursAgo * 3_600_000 });
  await product.send([
    at('Usual', 2),
    at('Next year', -365 * 24),
    { ...at('Nameless', 2), agent: null, model_call: { cost_usd: 2 } },
    { ...at('Cached', 2), model_call: { model: 'house', tokens_in: 100, tokens_cached: 60, cost_usd: 1 } },
    { ...at('Unpriced', 2), model_call: { model: 'house', tokens_in: 100 } },
  ]);
  await page.goto(`${product.url}/overview?range=24h`);
  await expect(totals(page)).toContainText('Sessions 4');
  await expect(totals(page)).toContainText('Cost ≥ $3.01');
  await expect(totals(page)).toContainText('Tokens ≥ 1.1k');
  for (const [name, opened] of [
    ['1 session dated in the future', ['Next year']],
    ['Model not named $2.00', ['Nameless']],
    ['house ≥ $1.00', ['Unpriced', 'Cached']],
    ['Input, cached ≥ 60', ['Cached']],
  ] as const) {
    await page.getByRole('link', { name, exact: true }).click();
    await expect.poll(async () => (await rows(page).allTextContents()).sort()).toEqual(opened.toSorted());
    await page.goBack();
  }
  await page.getByLabel('Agent', { exact: true }).selectOption('No agent named');
  await page.getByRole('link', { name: /^Sessions 1/ }).click();
  await expect(rows(page)).toHaveText(['Nameless']);
});
