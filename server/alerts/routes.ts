import { createRoute, z } from '@hono/zod-openapi';
import { AlertInput, AlertList, AlertName, AlertStatus } from '../../lib/alerts/api.ts';
import type { App } from '../http/app-types.ts';
import { Done, json, jsonBody } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import { listAlerts, putAlert, removeAlert, testAlert } from './alerts.ts';

const params = z.object({ name: AlertName });

export function addAlertRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/alerts',
      summary: 'The alerts, with their state and deliveries',
      responses: json(AlertList),
    }),
    async (c) => c.json({ alerts: await listAlerts(store, c.var.project) }),
  );

  app.openapi(
    createRoute({
      method: 'put',
      path: '/api/alerts/{name}',
      summary: 'Add or replace an alert',
      request: { params, body: jsonBody(AlertInput) },
      responses: json(AlertStatus),
    }),
    async (c) => c.json(await putAlert(store, c.var.project, c.req.valid('param').name, c.req.valid('json'))),
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/alerts/{name}',
      summary: 'Remove an alert, with any message that waits',
      request: { params },
      responses: json(Done),
    }),
    async (c) => {
      await removeAlert(store, c.var.project, c.req.valid('param').name);
      return c.json({ ok: true });
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/alerts/{name}/test',
      summary: "Post a test message to an alert's webhook; 503 if it is not taken",
      request: { params },
      responses: json(Done),
    }),
    async (c) => {
      await testAlert(store, c.var.project, c.req.valid('param').name);
      return c.json({ ok: true });
    },
  );
}
