import { expect, type Page } from '@playwright/test';
import { expectAccessible, rows, searchBox, test } from './product.ts';
import { answered } from './records.ts';

const bar = (page: Page) => page.locator('search');

async function search(page: Page, text: string) {
  await searchBox(page).fill(text);
  await searchBox(page).press('Enter');
}

test('the bar says how it read a query, and offers what was meant', async ({ page, product }) => {
  await product.send([
    { ...answered('a', 'Run rm -rf build'), agent: 'qa' },
    answered('b', 'Run rm build', { outcome: 'failure' }),
  ]);
  await page.goto(product.url);
  await expect(rows(page)).toHaveCount(2);
  const { height } = (await bar(page).boundingBox()) ?? {};

  await search(page, 'rm -rf');
  await expect(searchBox(page)).toHaveAccessibleDescription('Sessions with the word “rm” and without the word “rf”');
  await expect(rows(page)).toHaveText(['Run rm build']);
  expect(await bar(page).boundingBox()).toMatchObject({ height });
  await expectAccessible(page);
  await bar(page).getByRole('button', { name: 'Search as a phrase' }).click();
  await expect(rows(page)).toHaveText(['Run rm -rf build']);

  await search(page, 'status=failed');
  await expect(bar(page).getByRole('alert')).toContainText('Write outcome:failure');
  await bar(page).getByRole('button', { name: 'Use outcome:failure' }).click();
  await expect(rows(page)).toHaveText(['Run rm build']);

  await search(page, 'agent:QA');
  await page.getByRole('button', { name: 'Use agent:qa' }).click();
  await expect(rows(page)).toHaveText(['Run rm -rf build']);
});

test('a menu or a chip changes only what was edited', async ({ page, product }) => {
  await product.send([answered('a', 'One')]);
  const typed = 'started:<=2099-12-29 AND started:>-7d cost:p90 cost:<=0.008 latency:>500';
  await page.goto(`${product.url}/?q=${encodeURIComponent(typed)}`);
  const open = (name: string) =>
    page
      .getByRole('button', { name: new RegExp(`^${name} `) })
      .first()
      .click();
  async function apply() {
    await page.getByRole('button', { name: 'Apply' }).click();
    await expect(page.getByRole('dialog')).toBeHidden();
  }
  for (const name of ['Cost', 'Latency', 'Time']) {
    await open(name);
    await apply();
    await expect(searchBox(page)).toHaveValue(typed);
  }
  await open('Latency');
  await expect(page.getByRole('textbox', { name: 'Over' })).toHaveValue('500ms');
  await page.getByRole('textbox', { name: 'Under seconds' }).fill('3');
  await apply();
  await expect(searchBox(page)).toHaveValue(`${typed} latency:<3s`);

  await search(page, 'outcome:failure AND outcome:paused');
  await expect(page.getByRole('button', { name: 'Paused 0' })).toBeVisible();
  await page.getByRole('button', { name: 'Success 0' }).click();
  await expect(searchBox(page)).toHaveValue('outcome:failure AND outcome:paused outcome:success');
});

test("a day is the reader's own, and opens exactly its sessions", async ({ page, product }) => {
  const timed = (hour: number) => ({
    ...answered(`s${hour}`, `Hour ${hour}`),
    // Hour 15 is midnight in Berlin, where the tests' browser is.
    timestamp: Date.UTC(2025, 5, 1, 7 + hour),
    model_call: { duration_ms: 1000 * (hour + 1) },
  });
  await product.send(Array.from({ length: 20 }, (_, hour) => timed(hour)));
  await page.goto(`${product.url}/?group=started&q=latency:>p60`);
  await expect(page.getByRole('row', { name: '2025-06-01' }).getByRole('cell').nth(1)).toHaveText('3');
  await page.getByRole('link', { name: '2025-06-02' }).click();
  await expect(rows(page)).toHaveText(['Hour 19', 'Hour 18', 'Hour 17', 'Hour 16', 'Hour 15']);
});

test("the placeholder's example finds sessions in the demo", async ({ page, product }) => {
  await product.post('/api/demo');
  await page.goto(product.url);
  const [, example = ''] = (await searchBox(page).getAttribute('placeholder'))?.split('filter: ') ?? [];
  await search(page, example);
  await expect(page).toHaveURL(/q=outcome/);
  const { sessions } = await (await page.request.get(`${product.url}/api/stats`, { params: { q: example } })).json();
  expect(sessions).toBeGreaterThan(5);
});
