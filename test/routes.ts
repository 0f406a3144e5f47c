import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { OpenAPIHono } from '@hono/zod-openapi';
import { onTestFinished } from 'vitest';
import { errorResponse } from '../server/http/errors.ts';

/** The address of a server in this process that has only the routes which `addRoutes` gives it. */
export async function serveRoutes(addRoutes) {
  const app = new OpenAPIHono();
  addRoutes(app);
  app.onError((error, c) => errorResponse(error, c, console));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
