import type { App } from '../http/app-types.ts';

export function addMcpRoutes(app: App): void {
  app.all('/mcp', async (c) => {
    if (c.req.method !== 'POST') {
      const message = 'This is a stateless MCP endpoint. Give its address to an MCP client, which will POST to it.';
      return c.json({ error: { code: 'invalid', message } }, 405, { allow: 'POST' });
    }
    const { answerMcp } = await import('./http.ts');
    return answerMcp(app, c);
  });
}
