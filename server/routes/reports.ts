import { z } from '@hono/zod-openapi';
import { may } from '../../lib/access.ts';
import { Groups, KeyedFields, Overview, Refused, Storage, ToolCallPage, ToolFigures } from '../../lib/api/reports.ts';
import { invalid } from '../../lib/errors.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { parseGrouping } from '../../lib/query/grouping.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { anyOf, fieldTerm } from '../../lib/query/write.ts';
import { DAY, parseDuration } from '../../lib/units.ts';
import type { App } from '../http/app-types.ts';
import { json, PageParams, QueryParams, route, TimeZone, wholeNumber, yesOrNo } from '../http/schemas.ts';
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
    route('GET /api/groups', 'The sessions that match, grouped by a field, largest first', json(Groups), {
      query: QueryParams.extend({
        by: z.string({ error: 'is missing; name a field, as in by=lastTool' }),
        limit: wholeNumber(1, 1000).default(200),
        timeZone: TimeZone,
      }),
    }),
    async (c) => {
      const { q, by, limit, timeZone } = c.req.valid('query');
      return c.json(
        await store.reports.groups(c.var.project, { query: parseQuery(q), by: parseGrouping(by, timeZone), limit }),
      );
    },
  );

  app.openapi(route('GET /api/fields', 'The metadata keys and score names in use', json(KeyedFields)), async (c) =>
    c.json({ fields: await store.sessions.keyedFields(c.var.project) }),
  );

  app.openapi(
    route(
      'GET /api/tool-calls',
      'The tool calls of the sessions that match, newest session first',
      json(ToolCallPage),
      { query: PageParams.extend({ tool: z.string().optional(), failed: yesOrNo }) },
    ),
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
    route('GET /api/tools', 'Calls, failures and durations per tool', json(ToolFigures), { query: QueryParams }),
    async (c) => c.json(await store.reports.toolFigures(c.var.project, parseQuery(c.req.valid('query').q))),
  );

  app.openapi(
    route('GET /api/overview', 'Figures over time, of every session that matches', json(Overview), {
      query: QueryParams.extend({
        by: z.string().optional().describe('A field to split the sessions by'),
        range: z.string().default('all').describe('A duration back from now, or all'),
        agent: z.string().optional(),
        noAgent: yesOrNo.describe('Only the sessions that name no agent'),
        timeZone: TimeZone,
      }),
    }),
    async (c) => {
      const { q, by, range, agent, noAgent, timeZone } = c.req.valid('query');
      if (agent && noAgent) throw invalid('Give agent or noAgent, not both.');
      const ofAgent = noAgent
        ? anyOf([fieldTerm('agent', null), fieldTerm('agent', '')])
        : agent && fieldTerm('agent', agent);
      const query = parseQuery(narrowQuery(q, ofAgent));
      const request = { rangeMs: parseRange(range), query, by: by ? parseGrouping(by, timeZone) : undefined, timeZone };
      return c.json(await store.reports.overview(c.var.project, request));
    },
  );

  app.openapi(route('GET /api/storage', 'What is kept, where and why', json(Storage)), async (c) => {
    await received.save();
    const { project } = c.var;
    return c.json({ ...(await store.reports.storage(project)), problems: await store.upkeep.problems(project) });
  });

  app.openapi(route('GET /api/refusals', 'The requests lately refused, and why', json(Refused)), (c) =>
    c.json({ refused: refusals.of(c.var.project, { withUnknown: may(c.var.caller.role, 'manage') }) }),
  );
}
