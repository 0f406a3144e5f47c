import { expect, type Page } from '@playwright/test';
import { expectAccessible, rows, test } from './product.ts';
import { answered } from './records.ts';

const connection = (page: Page) => page.getByRole('banner').getByRole('status');

const setHidden = (page: Page, value: boolean) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

const modelSpan = (traceId: string, spanId: string, attributes: Record<string, string> = {}) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: [
            {
              traceId,
              spanId,
              name: 'chat',
              startTimeUnixNano: '1767600000000000000',
              endTimeUnixNano: '1767600001000000000',
              attributes: Object.entries({ 'gen_ai.operation.name': 'chat', ...attributes }).map(([key, text]) => ({
                key,
                value: { stringValue: text },
              })),
            },
          ],
        },
      ],
    },
  ],
});

test('the page says that it is offline, and catches up after a restart', async ({ page, product }) => {
  await product.send(answered('first', 'Before the restart'));
  await page.goto(product.url);
  await expect(rows(page)).toHaveCount(1);

  await product.stop();
  await expect(connection(page)).toContainText('Offline');
  await expect(rows(page)).toHaveCount(1);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Success 1' }).click();

  await product.start();
  await product.send(answered('second', 'After the restart', { minute: 5 }));
  await expect(connection(page)).toHaveText('Live');
  await expect(rows(page)).toHaveText(['After the restart', 'Before the restart']);
});

test('an open replay grows', async ({ page, product }) => {
  await product.send(answered('open', 'First question'));
  await page.goto(`${product.url}/session?id=open`);
  await expect(page.locator('article')).toHaveCount(1);
  await product.send({ ...answered('open', 'Second question', { minute: 1 }), turn: 2 });
  await expect(page.locator('article').last()).toContainText('Answer to: Second question');
});

test('a replay opened by trace id follows a late session id', async ({ page, product }) => {
  const traceId = 'ab'.repeat(16);
  const sendSpan = async (spanId: string, attributes?: Record<string, string>) => {
    const reply = await page.request.post(`${product.url}/v1/traces`, { data: modelSpan(traceId, spanId, attributes) });
    expect(reply.ok()).toBe(true);
  };
  await sendSpan('01'.repeat(8));
  await page.goto(`${product.url}/session?id=${traceId}`);
  await expect(page.locator('article')).toHaveCount(1);
  await sendSpan('02'.repeat(8), { 'session.id': 'named-late' });
  await expect(page.locator('article')).toHaveCount(2);
});

test('a hidden tab gives up its connection, and catches up when shown', async ({ page, product }) => {
  await product.send(answered('first', 'Seen at once'));
  await page.goto(product.url);
  await product.send(answered('second', 'Seen live', { minute: 1 }));
  await expect(rows(page)).toHaveCount(2);

  const closed = page.waitForEvent('requestfailed', (request) => request.url().includes('/api/live'));
  await setHidden(page, true);
  await closed;
  await product.send(answered('third', 'Sent while hidden', { minute: 2 }));
  await expect(rows(page)).toHaveCount(2);
  await setHidden(page, false);
  await expect(rows(page).first()).toHaveText('Sent while hidden');
});
