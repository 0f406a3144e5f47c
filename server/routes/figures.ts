import { createRoute } from '@hono/zod-openapi';
import { Histogram, Stats } from '../../lib/api/figures.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import type { App } from '../http/app-types.ts';
import { json, QueryParams, TimeZone } from '../http/schemas.ts';
import type { Services } from '../services.ts';

export function addFigureRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/stats',
      summary: 'Totals over the sessions that match, in every tier',
      request: { query: QueryParams },
      responses: json(Stats),
    }),
    async (c) => c.json(await store.reports.stats(c.var.project, parseQuery(c.req.valid('query').q))),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/histogram',
      summary: 'The sessions that match, over time',
      request: { query: QueryParams.extend({ timeZone: TimeZone }) },
      responses: json(Histogram),
    }),
    async (c) => {
      const { q, timeZone } = c.req.valid('query');
      return c.json(await store.reports.histogram(c.var.project, parseQuery(q), timeZone));
    },
  );
}
