import { expect, type Page } from '@playwright/test';
import { currentTurn, test } from './product.ts';
import { answered } from './records.ts';
import { expectTurn, inspector, replay, steps } from './replay-page.ts';

const noteField = (page: Page) => page.getByRole('textbox', { name: 'Note' });
const title = (page: Page) => page.getByRole('heading', { level: 1 });

test('a note stays with its turn, and typed text is never lost', async ({ page, product }) => {
  const { keyboard } = page;
  await product.post('/v1/turns', { session_id: 'late', metadata: { shop: 'north' } });
  await page.goto(`${replay(product.url, 'late')}&tab=feedback`);
  await page.getByRole('button', { name: 'Write a note' }).click();
  await noteField(page).fill('Before any turn');
  await keyboard.press('Enter');
  await expect(inspector(page)).toContainText('Before any turn');

  await test.step('an earlier turn arrives while typing', async () => {
    await product.send(steps('late', 2, 4));
    await expectTurn(page, 1);
    await keyboard.press('j');
    await expect(currentTurn(page)).toContainText('Step 3');
    await keyboard.press('m');
    await noteField(page).fill('About step three');
    await product.send(steps('late', 1, 1));
    await expect(page.getByRole('dialog', { name: 'Note on turn 3' })).toBeVisible();
    await keyboard.press('Enter');
    await expectTurn(page, 3);
    await expect(currentTurn(page)).toContainText(/Step 3.*About step three/s);
  });

  await test.step('it is reopened before the server has answered', async () => {
    let answer = () => {};
    const held = new Promise<void>((resolve) => {
      answer = resolve;
    });
    await page.route('**/v1/feedback*', (route) => held.then(() => route.continue()), { times: 1 });
    for (const words of [', first', ', second']) {
      await keyboard.press('m');
      await expect(noteField(page)).toBeFocused();
      await keyboard.type(words);
      await keyboard.press('Enter');
      await expect(noteField(page)).toBeHidden();
    }
    answer();
    await expect(currentTurn(page)).toContainText('About step three, first, second');
  });

  await test.step('the server refuses it, and the page is reloaded', async () => {
    await page.route('**/v1/feedback*', (route) => route.fulfill({ status: 503 }), { times: 1 });
    await keyboard.press('m');
    await noteField(page).fill('Worth keeping');
    await keyboard.press('Enter');
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('503');
    await page.reload();
    await page.getByRole('button', { name: 'Write a note' }).click();
    await expect(noteField(page)).toHaveValue('Worth keeping');
  });

  await page.getByRole('button', { name: 'Edit the note on the whole session' }).click();
  await expect(noteField(page)).toHaveValue('Before any turn');
  await noteField(page).fill('Edited later');
  await keyboard.press('Enter');
  await expect(inspector(page)).toContainText('Edited later');
  await expect(inspector(page)).not.toContainText('Before any turn');
});

test('Space after a click plays, the thumbs follow the server, and a download is named', async ({ page, product }) => {
  await product.send(steps('order/東京', 1, 30));
  await page.goto(`${replay(product.url, 'order/東京')}&tab=details`);
  for (const name of ['Pin session', 'Thumbs up']) {
    await page.getByRole('button', { name }).click();
    await expect(page.getByRole('button', { name, pressed: true })).toBeVisible();
    await page.keyboard.press('Space');
    await expect(page.getByRole('button', { name: 'Pause' })).toBeVisible();
    await page.keyboard.press('Space');
    await expect(page.getByRole('button', { name, pressed: true })).toBeVisible();
  }
  await expect(page.getByRole('tab', { name: 'Feedback 1' })).toBeVisible();
  const rating = { session_id: 'order/東京', id: 'viewer:thumbs:session', name: 'thumbs', source: 'viewer' };
  await product.post('/v1/feedback', { ...rating, value: 'down' });
  await expect(page.getByRole('button', { name: 'Thumbs down', pressed: true })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Thumbs up', pressed: false })).toBeVisible();

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download as Markdown' }).click();
  expect((await download).suggestedFilename()).toBe('order_東京.md');
});

test('a queue keeps its order after a dismissal, and Tool calls keeps its tool', async ({ page, product }) => {
  const looping = (id: string, minute: number) => {
    const { outcome: _, response: __, ...first } = answered(id, `Task ${id}`, { minute });
    const stuck = { session_id: id, tool_call: { name: 'check_stock', args: {} }, tool_result: 'busy' };
    const paying = { session_id: id, turn: 6, tool_call: { name: 'pay', args: {} }, tool_result: 'paid' };
    return [{ ...first, ...stuck }, ...[2, 3, 4, 5].map((turn) => ({ ...stuck, turn })), paying];
  };
  await product.send([...looping('a', 3), ...looping('b', 2), ...looping('c', 1), answered('d', 'No tools')]);
  await page.goto(`${product.url}/session?id=b&q=finding:loop&tab=feedback`);
  const banner = page.getByRole('region', { name: 'What went wrong' });
  await expect(banner).toBeVisible();
  await expect(page.getByRole('button', { name: 'Next session' })).toBeEnabled();
  await inspector(page).getByRole('button', { name: 'Dismiss' }).click();
  await expect(inspector(page).getByRole('button', { name: 'Bring back' })).toBeEnabled();
  await expect(banner).toBeHidden();
  await page.keyboard.press(']');
  await expect(title(page)).toHaveText('Task c');
  await page.goBack();
  await expect(title(page)).toHaveText('Task b');
  await page.getByRole('button', { name: 'Previous session' }).click();
  await expect(title(page)).toHaveText('Task a');

  await page.goto(`${product.url}/tools?tool=pay`);
  await page.getByRole('link', { name: /Task a/ }).click();
  await page.getByRole('button', { name: 'Next session' }).click();
  await expect(title(page)).toHaveText('Task b');
  await expectTurn(page, 6);
  await page.getByRole('link', { name: 'Back to tool calls' }).click();
  await expect(page).toHaveURL(/\/tools\?tool=pay$/);
});
