import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { expectAccessible, rows, test } from './product.ts';

const record = (input: string) => JSON.stringify({ session_id: input, turn: 1, input, response: 'Done.' });

/** A file given by a number holds that many zero bytes. */
const holdFiles = (page: Page, files: Record<string, string | number>) =>
  page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, content] of Object.entries(contents)) {
      transfer.items.add(new File([typeof content === 'number' ? new Uint8Array(content) : content], name));
    }
    return transfer;
  }, files);

async function drop(page: Page, files: Record<string, string>) {
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer: await holdFiles(page, files) });
}

test('dropped and chosen files are imported, each with its own result', async ({ page, product }) => {
  await page.goto(product.url);
  const zone = page.getByRole('heading', { name: 'Drop them here' });
  const dataTransfer = await holdFiles(page, {
    'notes.txt': 'Buy milk',
    'turns.ndjson': `${record('First')}\n{"turn":1}\n${record('Second')}\n`,
    'huge.ndjson': 64 * 1024 * 1024 + 1,
  });
  await zone.dispatchEvent('dragenter', { dataTransfer });
  await expect(page.getByText('Drop to import')).toBeVisible();
  await zone.dispatchEvent('drop', { dataTransfer });
  await expect(page.getByText('Drop to import')).toBeHidden();

  const results = page.getByRole('region', { name: 'Imports' });
  await expect(results.getByRole('heading')).toHaveText('Imported 1 of 3 files');
  await expect(results.getByRole('listitem')).toHaveText([/format/i, /turnreel import/, /2 sessions/]);
  await results.getByText('1 line left out').click();
  await expect(results.getByText('Line 2: session_id is missing. Add a "session_id" to each record.')).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
  await expectAccessible(page);

  await results.getByRole('button', { name: 'Clear finished imports' }).click();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await (await chooser).setFiles({ name: 'more.json', mimeType: 'text/plain', buffer: Buffer.from(record('Third')) });
  await expect(results.getByRole('heading')).toHaveText('Imported 1 of 1 file');
  await expect(rows(page)).toHaveCount(3);
  await results.getByRole('link', { name: '1 session' }).click();
  await expect(rows(page)).toHaveText([/Third/]);

  const exported = async (name: RegExp) => {
    await page.getByRole('button', { name: 'Export' }).click();
    const download = page.waitForEvent('download');
    await page.getByRole('menuitem', { name }).click();
    return readFile(await (await download).path(), 'utf8');
  };
  const traj = [{ role: 'user', content: 'Book a flight' }];
  await drop(page, {
    events: await exported(/Events.*import/),
    assembled: await exported(/NDJSON/),
    'runs.zip': 'PK\x03\x04',
    'tau.json': JSON.stringify([{ task_id: 0, reward: 1, traj }]),
  });
  await expect(results.getByRole('listitem')).toHaveText([
    /Choose Events in the Export menu/,
    /zip archive/,
    /more.json/,
    /1 session/,
    /1 session/,
  ]);
  await results.getByRole('link', { name: /^tau-bench-/ }).click();
  await expect(page.getByRole('main').getByText('Book a flight')).toBeVisible();
});

test('a change of project waits for the files, and a reader is told why nothing is imported', async ({
  page,
  product,
}) => {
  const { token } = JSON.parse(await readFile(join(product.data, 'server.json'), 'utf8'));
  for (const [project, role] of Object.entries({ ours: 'admin', theirs: 'read' })) {
    const headers = { 'x-api-key': token, 'x-turnreel-project': project };
    const { secret } = await (await page.request.post(`${product.url}/api/keys`, { headers, data: { role } })).json();
    await page.request.post(`${product.url}/api/access`, { headers: { 'x-api-key': secret } });
  }
  await page.goto(`${product.url}/?project=ours`);
  await expect(page.getByRole('heading', { name: 'Drop them here' })).toBeVisible();
  const held = page.waitForRequest(/v1\/import/);
  let release = async () => {};
  const hold = (route) => {
    release = () => route.continue();
  };
  await page.route(/v1\/import/, hold, { times: 1 });
  await drop(page, { 'one.json': record('One'), 'two.json': record('Two') });
  await held;
  await page.getByRole('button', { name: 'Project: ours' }).click();
  await page.getByRole('menuitem', { name: /^theirs/ }).click();
  await expect(page.getByText('The project switches once these files are imported.')).toBeVisible();
  await release();
  await expect(page.getByRole('button', { name: 'Project: theirs' })).toBeVisible();

  await drop(page, { 'three.json': record('Three') });
  await expect(page.getByRole('region', { name: 'Imports' })).toContainText('Your key cannot import');
  await page.goto(`${product.url}/?project=ours`);
  await expect(rows(page)).toHaveCount(2);
});
