import { expect, test } from 'vitest';
import { startServer, turnreel } from '../../test/server.ts';
import { deskSessions, RULE } from '../../test/support-desk.ts';

async function changedDesk(flags = []) {
  const server = await startServer({ flags });
  await server.post(
    '/v1/turns',
    deskSessions(120, (n) => ({ hasRule: n < 60, tags: [n < 60 ? 'old' : 'new'] })),
  );
  await server.settle();
  return server;
}

test('the command line, MCP and Patterns all name the line that went', async () => {
  const server = await changedDesk();
  const print = async (...args) => (await turnreel([...args, '--url', server.url])).stdout;
  expect(await print('changes')).toContain(
    `desk, 4 Dec: one line left the prompt. get_policy fell from 33% of sessions to 0`,
  );
  expect(await print('compare', '-tag:new', 'tag:new')).toContain(`- ${RULE}\n`);
  for (const [name, args] of [
    ['find_changes', {}],
    ['compare_sessions', { a: 'tag:old', b: 'tag:new' }],
  ]) {
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
    const { result } = await server.post('/mcp', request, { accept: 'application/json, text/event-stream' });
    expect(result.content[0].text).toContain(RULE);
  }
  const { patterns } = await server.get('/api/patterns');
  const traits = patterns.flatMap((pattern) => [pattern, ...pattern.also]).map(({ label }) => label);
  expect(traits).toContain(`The prompt lacks "${RULE}"`);
  for (const { query, sessionIds } of patterns) expect(await server.list(query)).toHaveLength(sessionIds.length);

  expect(await print('settings', '--failed-when', 'tag:old')).toBe('Failed when: tag:old\nKeep when: (not set)\n');
  expect(await server.get('/api/stats')).toMatchObject({ failed: 60 });
  expect((await server.call('GET', '/api/compare?a=cost>1&b=')).json.error.message).toMatch(
    /^The query a cannot be read/,
  );
});

test('without content, no line is kept', async () => {
  const server = await changedDesk(['--content', 'none']);
  expect(await server.get('/api/compare?a=tag:old&b=tag:new')).toMatchObject({
    prompt: { removed: [] },
    b: { failed: 20 },
  });
});
