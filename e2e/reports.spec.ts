import { expect } from '@playwright/test';
import { expectAccessible, rows, test } from './product.ts';
import { answered } from './records.ts';

const PAGES = [
  ['/tools', 'Calls'],
  ['/overview?range=all&table=cost', 'Cost by model'],
  ['/storage', 'Policy'],
] as const;

test('the report pages are accessible in both themes, and fit a phone', async ({ page, product, request }) => {
  test.slow();
  await product.post('/api/demo');
  await request.post(`${product.url}/v1/turns`, { data: { turn: 1 } });
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    for (const [path, name] of PAGES) {
      await page.goto(product.url + path);
      await expect(page.getByRole('region', { name }).locator('td, li').first()).toBeVisible();
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        // Colours do not depend on the width, nor structure on the theme.
        if (width > 390 || colorScheme === 'light') await expectAccessible(page);
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      }
    }
  }
});

test('markup in tool names, errors, models and agents stays text', async ({ page, product }) => {
  const markup = (name: string) => `<img src=x onerror="alert(1)"><b>${name}</b>`;
  await product.send({
    ...answered('marked', 'Marked up'),
    agent: markup('agent'),
    model_call: { model: markup('model'), cost_usd: 1 },
    tool_call: { name: markup('tool'), args: {} },
    tool_result: { error: markup('error') },
  });
  const expectText = async (...names: string[]) => {
    for (const name of names) await expect(page.getByRole('main')).toContainText(markup(name));
    await expect(page.getByRole('main').locator('img, b')).toHaveCount(0);
  };

  await page.goto(`${product.url}/tools`);
  await page.getByRole('button', { name: markup('tool') }).click();
  await expectText('tool', 'error', 'agent');
  await page.goto(`${product.url}/storage`);
  await expectText('agent');
  await page.goto(`${product.url}/overview?range=all`);
  await expectText('model', 'agent');
  await page.getByRole('link', { name: `${markup('model')}: $1.00` }).click();
  await expect(rows(page)).toHaveText(['Marked up']);
});
