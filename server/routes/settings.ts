import { createRoute, z } from '@hono/zod-openapi';
import { ProjectSettings, ReindexReport } from '../../lib/api/settings.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { REDACTION_KINDS } from '../../lib/redaction/rules.ts';
import type { App } from '../http/app-types.ts';
import { json, jsonBody, QueryParams, wholeNumber } from '../http/schemas.ts';
import type { Services } from '../services.ts';

export function addSettingsRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/settings',
      summary: "The project's settings",
      responses: json(ProjectSettings),
    }),
    async (c) => c.json(await store.projects.getSettings(c.var.project)),
  );

  app.openapi(
    createRoute({
      method: 'patch',
      path: '/api/settings',
      summary: 'Replace the settings named. Stored sessions follow in the background',
      request: { body: jsonBody(ProjectSettings.partial()) },
      responses: json(ProjectSettings),
    }),
    async (c) => {
      await store.projects.updateSettings(c.var.project, c.req.valid('json'));
      return c.json(await store.projects.getSettings(c.var.project));
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/reindex',
      summary: "Apply today's dialects, prices and settings to stored sessions",
      request: {
        query: QueryParams.extend({
          limit: wholeNumber(1).optional().describe('Stop after about this many, and give a nextCursor'),
          redact: z
            .string()
            .transform((list) => list.split(','))
            .pipe(z.array(z.enum(REDACTION_KINDS)))
            .optional()
            .describe('Also redacts the stored events, for good: a list such as secrets,email'),
          cursor: z.string().regex(/^\d+$/, 'takes the nextCursor of the reply before').optional(),
        }),
      },
      responses: json(ReindexReport),
    }),
    async (c) => {
      const { q, ...page } = c.req.valid('query');
      return c.json(await store.editor.reindex(c.var.project, { query: parseQuery(q), ...page }));
    },
  );
}
