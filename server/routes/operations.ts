import { createRoute } from '@hono/zod-openapi';
import { MaintenanceReport, Status } from '../../lib/api/figures.ts';
import type { App } from '../http/app-types.ts';
import type { Scraper } from '../metrics/scrape.ts';
import type { Services } from '../services.ts';
import { VERSION } from '../version.ts';
import { Done, json, streamed } from './schemas.ts';

export function addOperationRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({ method: 'get', path: '/healthz', summary: 'Answers once ready', responses: json(Done) }),
    (c) => c.json({ ok: true }),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/status',
      summary: 'The backlog, and how many sessions each tier has',
      responses: json(Status),
    }),
    async (c) => c.json({ version: VERSION, ...(await store.sessions.status(c.var.project)) }),
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/maintenance',
      summary: 'Do all due work now',
      responses: json(MaintenanceReport),
    }),
    async (c) => c.json(await store.upkeep.maintain()),
  );

  let scraper: Scraper | undefined;
  app.openapi(
    createRoute({
      method: 'get',
      path: '/metrics',
      summary: "This server's and the store's figures, for Prometheus",
      responses: streamed("Prometheus's text format", 'text/plain'),
    }),
    async (c) => {
      const loaded = await import('../metrics/scrape.ts');
      scraper ??= new loaded.Scraper(store);
      return c.text(await scraper.scrape(c.var.project), 200, {
        'content-type': 'text/plain; version=0.0.4; charset=utf-8',
      });
    },
  );
}
