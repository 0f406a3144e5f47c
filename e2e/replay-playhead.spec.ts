import { expect, type Page } from '@playwright/test';
import { currentTurn, expectAccessible, test } from './product.ts';
import { expectTurn, replay, steps, turnRows } from './replay-page.ts';

const transcript = (page: Page) => page.getByRole('region', { name: 'Transcript' });
const slider = (page: Page) => page.getByRole('slider', { name: 'Current turn' });

test('a running session is followed, played on, and kept current', async ({ page, product }) => {
  await product.send(steps('live', 1, 10));
  await page.goto(replay(product.url, 'live', 3));
  const follow = page.getByRole('button', { name: 'Follow the newest turn' });
  await follow.click();
  await expectTurn(page, 10);
  await product.send(steps('live', 11, 20));
  await expectTurn(page, 20);

  await page.keyboard.press('k');
  await product.send(steps('live', 21, 21));
  await expect(slider(page)).toHaveAttribute('aria-valuemax', '21');
  await expectTurn(page, 19);
  await expect(follow).toHaveAttribute('aria-pressed', 'false');

  await page.keyboard.press('Space');
  await expectTurn(page, 21);
  await product.send(steps('live', 22, 23));
  await expectTurn(page, 23);
  await expect(page.getByRole('button', { name: 'Pause' })).toBeVisible();

  // The two versions differ only past the point where a value is cut.
  const last = (ending: string) => ({ ...steps('live', 24, 24)[0], tool_result: { log: 'x'.repeat(70_000), ending } });
  await product.send({ ...last('first'), outcome: 'success' });
  await expectTurn(page, 24);
  await expect(page.getByRole('button', { name: 'Play' })).toBeVisible();
  await page.keyboard.press('e');
  await currentTurn(page)
    .getByRole('button', { name: /^Load all/ })
    .click();
  await expect(currentTurn(page)).toContainText('"first"');
  await product.send(last('later'));
  await expect(currentTurn(page)).toContainText('"later"');
});

test('scrolling moves the current turn, and a layer toggle keeps the place', async ({ page, product }) => {
  await product.send(steps('long', 1, 60));
  await page.goto(replay(product.url, 'long'));
  await expectTurn(page, 1);
  await transcript(page).hover();
  await page.mouse.wheel(0, 4000);
  await expect(slider(page)).toHaveAttribute('aria-valuenow', /^[12]\d$/);
  await expect(currentTurn(page)).toBeInViewport();
  const turnNow = async () => Number(await slider(page).getAttribute('aria-valuenow'));
  const reached = await turnNow();
  await page.mouse.wheel(0, -250);
  await expect.poll(turnNow).toBeLessThan(reached);
  const turn = await turnNow();

  const call = currentTurn(page).locator('[data-layer=execution]');
  for (const key of ['1', '1', '3', 'e']) {
    await page.keyboard.press(key);
    await expect(call).toBeInViewport();
    await expect(call).toContainText(`Shelf ${turn} is full`);
  }
  await page.keyboard.press('m');
  await expect(page.getByRole('dialog', { name: `Note on turn ${turn}` })).toBeVisible();
  await page.keyboard.press('Escape');

  for (const [distance, end] of [
    [5000, '60'],
    [-5000, '1'],
  ] as const) {
    await expect(async () => {
      await page.mouse.wheel(0, distance);
      await expect(slider(page)).toHaveAttribute('aria-valuenow', end, { timeout: 300 });
    }).toPass();
  }
});

test('a run that failed before any model call is a stop of its own', async ({ page, product }) => {
  const run = (trace: number, status: object = {}) => ({
    traceId: String(trace).repeat(32),
    spanId: String(trace).repeat(16),
    name: 'invoke_agent',
    startTimeUnixNano: `176760000${trace}000000000`,
    endTimeUnixNano: `176760000${trace}500000000`,
    attributes: Object.entries({ 'session.id': 'runs', 'gen_ai.operation.name': 'invoke_agent' }).map(attribute),
    status,
  });
  const attribute = ([key, stringValue]: [string, string]) => ({ key, value: { stringValue } });
  const call = {
    ...run(2),
    spanId: 'a'.repeat(16),
    parentSpanId: run(2).spanId,
    attributes: Object.entries({ 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-4o' }).map(attribute),
  };
  const send = (...spans: object[]) =>
    page.request.post(`${product.url}/v1/traces`, { data: { resourceSpans: [{ scopeSpans: [{ spans }] }] } });

  await send(run(1, { code: 2, message: 'No API key' }));
  await product.post('/api/maintenance');
  await page.goto(`${product.url}/session?id=runs`);
  await expect(currentTurn(page)).toContainText(/Run 1.*No API key/);
  await expect(slider(page)).toHaveAttribute('aria-valuetext', 'Run 1');

  await send(run(2), call, run(3, { code: 2, message: 'Quota spent' }));
  await expect(turnRows(page)).toContainText(['No API key', '1', 'Quota spent']);
  await page.goto(`${product.url}/session?id=runs`);
  await expect(currentTurn(page)).toContainText(/Run 3.*Quota spent/);
  await expectAccessible(page);
  await page.keyboard.press('k');
  await expectTurn(page, 1);
  await expect(page.getByText('Turn 1 of 1')).toBeVisible();
  await page.keyboard.press('k');
  await expect(page).toHaveURL(/run=1/);
  await page.reload();
  await expect(currentTurn(page)).toHaveAccessibleName('Run 1');
  await page.keyboard.press('n');
  await expect(currentTurn(page)).toHaveAccessibleName('Run 3');
});

test('on a phone each step shows its turn under controls that stay and fit a finger', async ({ page, product }) => {
  await product.send(steps('phone', 1, 20));
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${replay(product.url, 'phone')}&find=shelf`);
  await expectTurn(page, 1);
  const next = page.getByRole('button', { name: 'Next turn' });
  for (const turn of [2, 3]) {
    await page.getByRole('tabpanel').scrollIntoViewIfNeeded();
    await expect(next).toBeInViewport({ ratio: 1 });
    await next.click();
    await expectTurn(page, turn);
    await expect(currentTurn(page)).toBeInViewport({ ratio: 0.99 });
  }
  const tooSmall = await page.locator('main :is(button, a, input, [role=slider])').evaluateAll((controls) =>
    controls
      .filter((control) => !control.closest('article, [role=tabpanel]'))
      .filter((control) => Math.min(control.clientWidth + 2, control.getBoundingClientRect().height) < 44)
      .map((control) => control.ariaLabel ?? control.textContent),
  );
  expect(tooSmall).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await page.goto(replay(product.url, 'phone', 20));
  await expectTurn(page, 20);
  await expect(currentTurn(page)).toBeInViewport({ ratio: 0.99 });
});
