import { expect, test } from 'vitest';
import { startServer } from '../server.ts';
import { apiPage, commandsPage, fieldsPage, recordsPage } from './reference.ts';

const STALE = 'This page is stale. Run "npm run docs".';

test('the generated reference says what the code does', async () => {
  const openApi = await (await startServer()).get('/api/openapi.json');
  const pages = {
    commands: commandsPage(),
    fields: fieldsPage(),
    api: apiPage(openApi),
    records: recordsPage(openApi),
  };
  for (const [name, text] of Object.entries(pages))
    await expect(text).toMatchFileSnapshot(`../../docs/reference/${name}.md`, STALE);
});
