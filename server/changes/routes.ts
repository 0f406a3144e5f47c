import { z } from '@hono/zod-openapi';
import { SetComparison, SetupChanges } from '../../lib/changes/api.ts';
import { invalid } from '../../lib/errors.ts';
import { parseQuery, queryError } from '../../lib/query/parse.ts';
import type { App } from '../http/app-types.ts';
import { json, QueryParams, route, wholeNumber } from '../http/schemas.ts';
import type { Services } from '../services.ts';

const side = z.string({ error: 'is missing. Give two queries, as in a=version:1&b=version:2' }).describe('A query');

function parseSide(name: string, q: string) {
  const error = queryError(q);
  if (error) throw invalid(`The query ${name} cannot be read. ${error}`);
  return parseQuery(q);
}

export function addChangeRoutes(app: App, { store }: Services): void {
  app.openapi(
    route('GET /api/compare', 'How two sets of sessions differ, in figures and in set-up', json(SetComparison), {
      query: z.object({ a: side, b: side }),
    }),
    async (c) => {
      const { a, b } = c.req.valid('query');
      return c.json(await store.reports.compare(c.var.project, { a: parseSide('a', a), b: parseSide('b', b) }));
    },
  );

  app.openapi(
    route('GET /api/changes', 'New versions, models, tools and prompts, and what each did', json(SetupChanges), {
      query: QueryParams.extend({ limit: wholeNumber(1, 100).default(20) }),
    }),
    async (c) => c.json(await store.reports.changes(c.var.project, c.req.valid('query'))),
  );
}
