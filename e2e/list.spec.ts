import { expect, type Page } from '@playwright/test';
import { rows, searchBox, test } from './product.ts';
import { answered, mixed } from './records.ts';

const DAY_MINUTES = 24 * 60;
const totals = (page: Page) => page.getByRole('region', { name: 'Totals' });
const task = (page: Page, name: string) => page.getByRole('link', { name, exact: true });
const numbered = (count: number, name: string, from: number) =>
  Array.from({ length: count }, (_, n) => answered(`${name}${n}`, `${name} ${n}`, { minute: from + n }));

test('rows far down the list change and go, and the one under the pointer stays put', async ({ page, product }) => {
  await product.send(numbered(200, 'Task', 0));
  await page.goto(product.url);
  await rows(page).first().hover();
  await expect(async () => {
    await page.mouse.wheel(0, 5000);
    await expect(task(page, 'Task 0')).toBeInViewport({ timeout: 500 });
  }).toPass();
  await task(page, 'Task 3').hover();
  const place = await task(page, 'Task 3').boundingBox();

  // The new sessions push the last rows out of the two pages that are loaded.
  await product.send(numbered(50, 'New', 1000));
  await product.send(answered('Task2', 'Task 2', { minute: 2, outcome: 'failure' }));
  await page.request.delete(`${product.url}/api/sessions/Task5`);
  await expect(task(page, 'Task 5')).toHaveCount(0);
  await expect(page.getByRole('row').filter({ has: task(page, 'Task 2') })).toContainText('Failure');
  await expect(page.getByText('199 sessions, and 50 new')).toBeVisible();
  await expect(totals(page)).toContainText('Sessions249');
  expect(await task(page, 'Task 3').boundingBox()).toEqual(place);

  await page.mouse.move(0, 0);
  await expect(page.getByText('Deleted, or no longer in this list')).toHaveCount(0);
  await page.getByRole('button', { name: '50 new sessions' }).click();
  await expect(rows(page).first()).toHaveText('New 49');
});

test('totals are those of the query on show, or say why not', async ({ page, product }) => {
  await product.send([...mixed, { session_id: 'own', turn: 1, model_call: { model: 'home-made', tokens_in: 5 } }]);
  await page.goto(product.url);
  await expect(totals(page)).toContainText('Sessions5');
  await expect(totals(page)).toContainText('Cost, partly priced≥');

  let fail = () => {};
  const failing = new Promise<void>((resolve) => {
    fail = resolve;
  });
  await page.route(/\/api\/stats\?q=agent/, async (route) => {
    await failing;
    await route.fulfill({ status: 500, json: { error: { message: 'The disk failed.' } } });
  });
  await searchBox(page).fill('agent:helper');
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveCount(3);
  await expect(totals(page)).toContainText('Sessions…');
  await expect(page.getByRole('button', { name: 'Failure …' })).toBeVisible();

  fail();
  await expect(totals(page).getByRole('alert')).toContainText('The disk failed.');
  await page.unrouteAll();
  await totals(page).getByRole('button', { name: 'Try again' }).click();
  await expect(totals(page)).toContainText('Sessions3');
});

test("an old session does not squeeze the histogram, and a bar opens the reader's day", async ({ page, product }) => {
  const days = Array.from({ length: 40 }, (_, n) => answered(`d${n}`, `Day ${n}`, { minute: n * DAY_MINUTES }));
  // 23:30 in UTC is the next day in Berlin.
  const late = answered('late', 'Late', { minute: 38 * DAY_MINUTES + 14.5 * 60 });
  await product.send([answered('old', 'Old', { minute: -900 * DAY_MINUTES }), ...days, late]);
  await page.goto(product.url);
  const bars = page.locator('.recharts-bar-rectangle path');
  await expect(bars).toHaveCount(41);
  await bars.last().hover();
  await expect(totals(page).getByText('Feb 13, 2026', { exact: true })).toBeVisible();
  await bars.last().click();
  await expect(rows(page)).toHaveText(['Day 39', 'Late']);

  await product.send([answered('old-2', 'Old', { minute: -900 * DAY_MINUTES + 300 })]);
  await page.goto(`${product.url}/?q=id:old*`);
  const ticks = totals(page).getByText(/2023, .*\d:\d\d/);
  await expect(ticks.nth(1)).toBeVisible();
});

test('a laptop has room for the task, and a phone for fingers', async ({ page, product }) => {
  const long = answered('long', 'A long task '.repeat(12), { cost: 1234.5, ms: 5_400_000 });
  await product.send([long, { ...long, turn: 2, model_call: { model: 'home-made', tokens_in: 5 } }]);
  await page.setViewportSize({ width: 1024, height: 768 });
  await page.goto(product.url);
  expect((await rows(page).boundingBox())?.width).toBeGreaterThan(380);
  await expect(page.getByRole('button', { name: 'Load the demo' })).toBeVisible();

  await page.setViewportSize({ width: 360, height: 740 });
  const card = page.getByRole('list', { name: 'Sessions' });
  const tier = await card.getByText(/^(held|hot)$/).boundingBox();
  const turns = await card.getByText('2', { exact: true }).boundingBox();
  expect(tier.x + tier.width).toBeLessThan(turns.x);
  const controls = page.locator('header').locator('a:visible, button:visible');
  for (const control of [...(await controls.all()), page.getByRole('button', { name: 'Export' })]) {
    const { width, height } = await control.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
    await expect(control).toBeInViewport({ ratio: 0.95 });
  }
  await page.goto(`${product.url}/?q=agent:Helper`);
  await expect(page.getByRole('button', { name: 'Use agent:helper' })).toBeInViewport();
  await page.goto(product.url);

  await page.setViewportSize({ width: 1024, height: 768 });
  const tablet = await page.context().newCDPSession(page);
  await tablet.send('Emulation.setTouchEmulationEnabled', { enabled: true });
  await expect(page.getByRole('button', { name: 'Export' })).toHaveCSS('height', '44px');
  await tablet.send('Emulation.setTouchEmulationEnabled', { enabled: false });
  await tablet.detach();
});

test('totals say how much of a long session falls in a range of activity', async ({ page, product }) => {
  const later = { ...answered('long', 'Go on', { minute: 3 * DAY_MINUTES, cost: 2 }), turn: 2 };
  await product.send([answered('long', 'Begin', { cost: 5 }), later]);
  await page.goto(`${product.url}/?q=active:>=2026-01-07`);
  await expect(totals(page)).toContainText('$7.00');
  await expect(page.getByText('In this range they used 940 tokens and spent $2.00.')).toBeVisible();
});
