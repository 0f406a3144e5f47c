import { expect } from '@playwright/test';
import { test } from './product.ts';
import { expectTurn, replay, steps, turnRows } from './replay-page.ts';

test('an open replay of 10,000 turns fetches only the rows that changed', async ({ page, product }) => {
  await product.send(steps('long', 1, 10_000));
  await page.goto(replay(product.url, 'long', 9999));
  await expectTurn(page, 9999);

  const fetched: number[] = [];
  page.on('response', async (response) => {
    if (!response.url().includes('/outline')) return;
    const { turns } = await response.json().catch(() => ({ turns: [] }));
    fetched.push(...turns.map(({ index }: { index: number }) => index));
  });
  const [added] = steps('long', 10_001, 10_001);
  await product.send({ ...added, tool_call: { name: 'knock' } });
  await expect(turnRows(page).last()).toContainText('knock');
  await product.send({ ...added, tool_call: { name: 'leave' } });
  await expect(turnRows(page).last()).toContainText('leave');

  await expect(turnRows(page).filter({ hasText: 'knock' })).toHaveCount(0);
  await expect.poll(() => fetched).toEqual([10_001, 10_001]);
  await expectTurn(page, 9999);
});
