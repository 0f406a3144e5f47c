import { setTimeout as sleep } from 'node:timers/promises';
import { createRoute, z } from '@hono/zod-openapi';
import { MaintenanceReport, Status } from '../../lib/api/figures.ts';
import { TurnreelError } from '../../lib/errors.ts';
import type { App } from '../http/app-types.ts';
import { json, streamed } from '../http/schemas.ts';
import type { Scraper } from '../metrics/scrape.ts';
import type { Services } from '../services.ts';
import { VERSION } from '../version.ts';

/** A supervisor restarts a server that does not answer, so the health check does not wait long for a busy store. */
const HEALTH_PATIENCE_MS = 250;

const Health = z.object({
  ok: z.boolean(),
  problem: z.string().optional().describe('Why new events are refused until someone makes room'),
});

/** Has a session that fails to open checked, so that its damage shows on Storage. It must come before their routes. */
export function watchForDamage(app: App, { store }: Services): void {
  app.use(async (c, next) => {
    await next();
    const id = c.res.status === 503 && c.req.path.startsWith('/api/sessions/') && c.req.param('id');
    if (id) store.upkeep.damageOf(c.var.project, id).catch(() => {});
  });
}

export function addOperationRoutes(app: App, { store }: Services): void {
  let problem: string | undefined;
  let asking: Promise<void> | undefined;
  async function askForProblem(): Promise<void> {
    problem = await store.upkeep.lackOfRoom().catch(() => problem);
    asking = undefined;
  }

  app.openapi(
    createRoute({
      method: 'get',
      path: '/healthz',
      summary: 'Answers once ready, and says if there is no room for events',
      request: {
        query: z.object({
          for: z
            .literal('ingest', { error: 'takes only ingest' })
            .optional()
            .describe('Answer 503 while there is no room'),
        }),
      },
      responses: json(Health),
    }),
    async (c) => {
      asking ??= askForProblem();
      await Promise.race([asking, sleep(HEALTH_PATIENCE_MS)]);
      // A full disk still counts as healthy: a restart frees no space, and a server that is out of service cannot be
      // asked to delete.
      if (problem && c.req.valid('query').for) throw new TurnreelError('unavailable', problem);
      return c.json({ ok: !problem, problem });
    },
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
