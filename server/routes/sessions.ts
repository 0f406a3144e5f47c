import { createRoute, z } from '@hono/zod-openapi';
import { exportLines } from '../../ingest/export-format.ts';
import { dismissal } from '../../ingest/feedback.ts';
import { SessionDetail, SessionOutline, SessionPage, Turn } from '../../lib/api/session.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { parseSort } from '../../lib/query/sort.ts';
import { SORT_FIELDS } from '../../lib/vocabulary.ts';
import { queryToDelete } from '../deleting.ts';
import type { App } from '../http/app-types.ts';
import {
  Deleted,
  Done,
  json,
  PageParams,
  QueryParams,
  SessionParams,
  streamed,
  TurnParams,
  wholeNumber,
} from '../http/schemas.ts';
import { downloadResponse, NDJSON } from '../http/streaming.ts';
import type { Services } from '../services.ts';

const ListParams = PageParams.extend({
  sort: z
    .string()
    .default('-started')
    .describe(`One of ${SORT_FIELDS.join(', ')}; - in front descends`),
});

function addReadRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/sessions',
      summary: 'List sessions',
      request: { query: ListParams },
      responses: json(SessionPage),
    }),
    async (c) => {
      const { q, sort, limit, cursor } = c.req.valid('query');
      const request = {
        query: parseQuery(q),
        sort: parseSort(sort || '-started'),
        limit,
        cursor: cursor || undefined,
        withMatches: true,
      };
      return c.json(await store.sessions.listSessions(c.var.project, request));
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/sessions/{id}',
      summary: 'One session, with 200 of its turns',
      request: {
        params: SessionParams,
        query: z.object({ from: wholeNumber(0).default(1).describe('The index of the first turn') }),
      },
      responses: json(SessionDetail),
    }),
    async (c) =>
      c.json(await store.sessions.getSession(c.var.project, c.req.valid('param').id, c.req.valid('query').from || 1)),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/sessions/{id}/outline',
      summary: 'A short row for every turn',
      request: {
        params: SessionParams,
        query: z.object({ since: z.string().optional().describe('The `version` of an earlier reply') }),
      },
      responses: json(SessionOutline),
    }),
    async (c) =>
      c.json(await store.sessions.getOutline(c.var.project, c.req.valid('param').id, c.req.valid('query').since)),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/sessions/{id}/turns/{n}',
      summary: 'One turn, with nothing cut',
      request: { params: TurnParams },
      responses: json(Turn),
    }),
    async (c) => {
      const { id, n } = c.req.valid('param');
      return c.json(await store.sessions.getTurn(c.var.project, id, n));
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/sessions/{id}/export',
      summary: "A session's events, lossless",
      request: { params: SessionParams },
      responses: streamed('A header line, then one event a line', NDJSON),
    }),
    async (c) => {
      const { id, packed } = await store.sessions.getPack(c.var.project, c.req.valid('param').id);
      return downloadResponse(exportLines(id, packed), NDJSON, `${id}.ndjson`);
    },
  );
}

function addDismissalRoutes(app: App, { store, pipeline }: Services): void {
  for (const [method, summary] of [
    ['put', 'Dismiss a finding as a false alarm'],
    ['delete', 'Take a dismissal back'],
  ] as const) {
    const params = SessionParams.extend({ findingId: z.string() });
    app.openapi(
      createRoute({
        method,
        path: '/api/sessions/{id}/findings/{findingId}/dismissal',
        summary,
        request: { params },
        responses: json(Done),
      }),
      async (c) => {
        const { id, findingId } = c.req.valid('param');
        const { session, findings } = await store.sessions.getSession(c.var.project, id, 1);
        if (!findings.some((finding) => finding.id === findingId)) {
          throw new TurnreelError(
            'not_found',
            "This session has no such finding. Use an id from the session's findings.",
          );
        }
        await pipeline.accept(c.var.project, [dismissal(session.id, findingId, method === 'put')]);
        await store.upkeep.catchUp();
        return c.json({ ok: true });
      },
    );
  }
}

function addChangeRoutes(app: App, { store }: Services): void {
  const action = (
    method: 'post' | 'put' | 'delete',
    suffix: string,
    summary: string,
    act: (project: string, id: string) => Promise<void>,
  ) =>
    app.openapi(
      createRoute({
        method,
        path: `/api/sessions/{id}${suffix}`,
        summary,
        request: { params: SessionParams },
        responses: json(Done),
      }),
      async (c) => {
        await act(c.var.project, c.req.valid('param').id);
        return c.json({ ok: true });
      },
    );
  action('post', '/restore', 'Bring a cold session back to hot', (project, id) => store.editor.restore(project, id));
  action('put', '/pin', 'Pin a session, which keeps it hot', (project, id) =>
    store.editor.setPinned(project, id, true),
  );
  action('delete', '/pin', 'Unpin a session', (project, id) => store.editor.setPinned(project, id, false));
  action('delete', '', 'Delete a session from every tier', (project, id) => store.editor.deleteSession(project, id));

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/sessions',
      summary: 'Delete the sessions that match',
      request: { query: QueryParams },
      responses: json(Deleted),
    }),
    async (c) => {
      const query = await queryToDelete(store, c.var.project, c.req.valid('query').q);
      return c.json({ deleted: await store.editor.deleteSessions(c.var.project, query) });
    },
  );
}

export function addSessionRoutes(app: App, services: Services): void {
  addReadRoutes(app, services);
  addChangeRoutes(app, services);
  addDismissalRoutes(app, services);
}
