import { Histogram, Stats } from '../../lib/api/figures.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import type { App } from '../http/app-types.ts';
import { json, QueryParams, route, TimeZone } from '../http/schemas.ts';
import type { Services } from '../services.ts';

export function addFigureRoutes(app: App, { store }: Services): void {
  app.openapi(
    route('GET /api/stats', 'Totals over the sessions that match, in every tier', json(Stats), {
      query: QueryParams,
    }),
    async (c) => c.json(await store.reports.stats(c.var.project, parseQuery(c.req.valid('query').q))),
  );

  app.openapi(
    route('GET /api/histogram', 'The sessions that match, over time', json(Histogram), {
      query: QueryParams.extend({ timeZone: TimeZone }),
    }),
    async (c) => {
      const { q, timeZone } = c.req.valid('query');
      return c.json(await store.reports.histogram(c.var.project, parseQuery(q), timeZone));
    },
  );
}
