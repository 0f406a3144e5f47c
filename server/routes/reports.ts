import { createRoute, z } from '@hono/zod-openapi';
import { may } from '../../lib/access.ts';
import { Groups, KeyedFields, Overview, Refused, Storage, ToolCallPage, ToolFigures } from '../../lib/api/reports.ts';
import { invalid } from '../../lib/errors.ts';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY, parseDuration } from '../../lib/units.ts';
import type { App } from '../http/app-types.ts';
import { json, PageParams, QueryParams, TimeZone, wholeNumber, yesOrNo } from '../http/schemas.ts';
import type { Services } from '../services.ts';

const MAX_RANGE_MS = 3660 * DAY;

function parseRange(range: string): number | undefined {
  if (range === 'all') return undefined;
  const ms = parseDuration(range);
  if (ms === null || ms > MAX_RANGE_MS)
    throw invalid('range takes a duration of up to ten years, such as 24h or 30d, or all.');
  return ms;
}

export function addReportRoutes(app: App, { store, refusals, received }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/groups',
      summary: 'The sessions that match, grouped by a field, largest first',
      request: {
        query: QueryParams.extend({
          by: z.string({ error: 'is missing; name a field, as in by=lastTool' }),
          limit: wholeNumber(1, 1000).default(200),
          timeZone: TimeZone,
        }),
      },
      responses: json(Groups),
    }),
    async (c) => {
      const { q, by, limit, timeZone } = c.req.valid('query');
      return c.json(
        await store.reports.groups(c.var.project, { query: parseQuery(q), by: parseGrouping(by, timeZone), limit }),
      );
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/fields',
      summary: 'The metadata keys and score names in use',
      responses: json(KeyedFields),
    }),
    async (c) => c.json({ fields: await store.sessions.keyedFields(c.var.project) }),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/tool-calls',
      summary: 'The tool calls of the sessions that match, newest session first',
      request: { query: PageParams.extend({ tool: z.string().optional(), failed: yesOrNo }) },
      responses: json(ToolCallPage),
    }),
    async (c) => {
      const { q, tool, cursor, ...rest } = c.req.valid('query');
      return c.json(
        await store.reports.listToolCalls(c.var.project, {
          query: parseQuery(q),
          tool: tool || undefined,
          cursor: cursor || undefined,
          ...rest,
        }),
      );
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/tools',
      summary: 'Calls, failures and durations per tool',
      request: { query: QueryParams },
      responses: json(ToolFigures),
    }),
    async (c) => c.json(await store.reports.toolFigures(c.var.project, parseQuery(c.req.valid('query').q))),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/overview',
      summary: 'Figures over time, from hourly rollups of every session',
      request: {
        query: z.object({
          range: z.string().default('all').describe('A duration back from now, or all'),
          agent: z.string().optional(),
          noAgent: yesOrNo.describe('Only the sessions that name no agent'),
          timeZone: TimeZone,
        }),
      },
      responses: json(Overview),
    }),
    async (c) => {
      const { range, agent, noAgent, timeZone } = c.req.valid('query');
      if (agent && noAgent) throw invalid('Give agent or noAgent, not both.');
      const request = { rangeMs: parseRange(range), agent: noAgent ? null : agent || undefined, timeZone };
      return c.json(await store.reports.overview(c.var.project, request));
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/storage',
      summary: 'What is kept, where and why',
      responses: json(Storage),
    }),
    async (c) => {
      await received.save();
      const { project } = c.var;
      return c.json({ ...(await store.reports.storage(project)), problems: await store.upkeep.problems(project) });
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/refusals',
      summary: 'The requests lately refused, and why',
      responses: json(Refused),
    }),
    (c) => c.json({ refused: refusals.of(c.var.project, { withUnknown: may(c.var.caller.role, 'manage') }) }),
  );
}
