import { expect } from '@playwright/test';
import { currentTurn, test } from './product.ts';
import { clipboard, inspector, marked, replay, turnRows } from './replay-page.ts';

const numbered = (id: string, turns: object[]) =>
  turns.map((fields, position) => ({ session_id: id, turn: position + 1, ...fields }));

test('words and numbers are shown as meant, and one key shows them as sent', async ({ page, product }) => {
  const words = '2~3 days, 2*3*4, src/__init__.py, a &lt; b, C:\\_tmp';
  const result = '{"price": 10.50, "2": 1e3, "1": 107505301260286111, "cabin": "economy", "cabin": "first"}';
  const call = { name: 'quote', args: '{"rate": 3.10}', result };
  await product.send(numbered('exact', [{ response: `**Note:** ${words}`, tool_calls: [call] }]));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${replay(product.url, 'exact')}&tab=events&q=${encodeURIComponent('"cabin: economy"')}`);
  const turn = currentTurn(page);
  await expect(turn.locator('.markdown')).toHaveText(`Note: ${words}`);
  await expect(turnRows(page).first()).toContainText('2~3 days, 2*3*4, src/__init__.py');
  const fields = ['price:10.50', '2:1e3', '1:107505301260286111', 'cabin:"economy"', 'cabin:"first"'];
  await expect(turn.locator('[data-phrase]')).toHaveText(['rate:3.10', ...fields]);
  await expect(inspector(page)).toContainText('price:10.50');
  await expect.poll(() => marked(page)).toContain('cabin:"economy');

  await turn.getByRole('button', { name: 'Copy arguments' }).click();
  await expect.poll(() => clipboard(page)).toBe(call.args);
  await page.keyboard.press('r');
  await expect(turn.getByText(`**Note:** ${words}`, { exact: true })).toBeVisible();
  await expect(turn.getByText(result, { exact: true })).toBeVisible();
  const markdown = await page.request.get(`${product.url}/api/sessions/exact/markdown`);
  expect(await markdown.text()).toContain('{"rate":3.10}');
});

test('errors, guardrails and ratings say what they are', async ({ page, product }) => {
  const frames = '  File "run.py", line 3, in step\n    step()\n'.repeat(2000);
  const traceback = `\u001b[31mTraceback (most recent call last):\u001b[0m\n${frames}KeyError: 'sku'`;
  const args = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`field${n}`, 'value\n'.repeat(10)]));
  const notes = [true, false].map((tripped) => ({ kind: 'guardrail', text: `check ${tripped}`, tripped }));
  const feedback = [
    { name: 'stars', value: 1 },
    { name: 'polite', value: 0, source: 'judge:polite (mock)' },
  ];
  await product.send([
    ...numbered('crash', [{ tool_calls: [{ name: 'run', args, result: traceback }] }]),
    ...numbered('guarded', [{ response: 'Here is her address.', notes, feedback }]),
  ]);
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(replay(product.url, 'crash'));
  const turn = currentTurn(page);
  await expect(turn.getByText("KeyError: 'sku'").first()).toBeInViewport();
  await expect(page.getByRole('main')).not.toContainText('[31m');
  await turn.getByRole('button', { name: 'Copy result' }).click();
  await expect.poll(async () => (await clipboard(page)) === traceback).toBe(true);

  await page.goto(replay(product.url, 'guarded'));
  await expect(page.getByText('A guardrail tripped: check true').first()).toBeVisible();
  for (const words of ['trippedcheck true', 'passedcheck false', 'Judge polite: 0', 'neither good nor bad'])
    await expect(turn).toContainText(words);
  await expect(turn.getByRole('link', { name: 'State the scale' })).toHaveAttribute('href', /^\/storage/);
});

test('plans last, and Context shows moves, changed tools and a replaced record', async ({ page, product }) => {
  const [first, second] = ['alpha', 'omega'].map((content) => ({ role: 'user', content }));
  const tools = (days: number) => [{ name: 'refund', description: `Refunds an order within ${days} days` }];
  const plan = [
    { content: 'Find the order', status: 'completed' },
    { content: 'Refund it', status: 'in_progress' },
  ];
  const records = numbered('moved', [
    { agent: 'triage', plan_state: plan, context: [first, second], tools: tools(30), response: 'One' },
    { id: 'last', context: [second, first], tools: tools(14), response: 'Two' },
  ]);
  await product.send(records);
  await page.goto(replay(product.url, 'moved', 2));
  await expect(page.getByRole('article', { name: 'Turn 1' })).toContainText('☑ Find the order ◐ Refund it');
  await expect(turnRows(page).filter({ hasText: 'Two' })).toContainText('◐ Refund it');
  await expect(page.getByRole('main')).not.toContainText('unnamed agent');
  await expect(inspector(page)).toContainText('Since turn 1: 1 moved, 1 tool changed.');
  await expect(inspector(page).locator('del, ins')).toHaveText(['30', '14']);

  await product.send({ ...records[1], context: [{ role: 'user', content: 'gamma' }, first] });
  await expect(inspector(page)).toContainText('gamma');
});
