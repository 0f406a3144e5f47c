import { createRoute, z } from '@hono/zod-openapi';
import type { Store } from '../../db/store.ts';
import { SessionDetail, type Summary } from '../../lib/api/session.ts';
import { parseQuery, type Query } from '../../lib/query/parse.ts';
import { parseSort } from '../../lib/query/sort.ts';
import { csvHeader, csvRows } from '../../lib/render/csv.ts';
import { sessionAsMarkdown } from '../../lib/render/markdown.ts';
import type { App } from '../http/app-types.ts';
import { downloadResponse, NDJSON } from '../http/streaming.ts';
import { unlessDeleted } from '../read-sessions.ts';
import type { Services } from '../services.ts';
import { QueryParams, SessionParams, streamed, wholeNumber } from './schemas.ts';

const CSV = 'text/csv';
const MARKDOWN = 'text/markdown';
const PAGE_SIZE = 500;
const NEWEST_FIRST = parseSort('-started');

type Pages = AsyncIterable<Summary[]>;

/** The first page is read at once, while a failure can still be answered with an error status. */
async function matchingPages(store: Store, project: string, query: Query): Promise<Pages> {
  const read = (cursor?: string) =>
    store.listSessions(project, { query, sort: NEWEST_FIRST, limit: PAGE_SIZE, cursor });
  let page = await read();
  return (async function* () {
    yield page.sessions;
    while (page.nextCursor) {
      page = await read(page.nextCursor);
      yield page.sessions;
    }
  })();
}

async function* asCsv(pages: Pages): AsyncGenerator<string> {
  yield csvHeader();
  for await (const sessions of pages) if (sessions.length > 0) yield csvRows(sessions);
}

async function* asNdjson(pages: Pages, open: (id: string) => Promise<SessionDetail>): AsyncGenerator<string> {
  for await (const sessions of pages) {
    for (const { id } of sessions) {
      const detail = await open(id).catch(unlessDeleted);
      if (detail) yield `${JSON.stringify(detail)}\n`;
    }
  }
}

export function addExportRoutes(app: App, { store }: Services): void {
  const whole = (project: string, id: string) => store.getSession(project, id, 1, { whole: true });

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/sessions/{id}/markdown',
      summary: 'A session as Markdown, for an issue or a model',
      request: {
        params: SessionParams,
        query: z.object({ maxChars: wholeNumber(1).optional().describe('Shorten it to at most this length') }),
      },
      responses: streamed('Text from the trace stands in code fences and spans', MARKDOWN),
    }),
    async (c) => {
      const markdown = sessionAsMarkdown(await whole(c.var.project, c.req.valid('param').id), c.req.valid('query'));
      return c.body(markdown, 200, { 'content-type': `${MARKDOWN}; charset=utf-8` });
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/export',
      summary: 'The sessions that match, newest first, streamed',
      request: {
        query: QueryParams.extend({
          format: z.enum(['ndjson', 'csv'], { error: 'takes ndjson or csv' }).default('ndjson'),
        }),
      },
      responses: {
        200: {
          description: 'NDJSON has a session a line, with every turn and nothing cut. CSV has a summary a row',
          content: { [NDJSON]: { schema: SessionDetail }, [CSV]: { schema: z.string() } },
        },
      },
    }),
    async (c) => {
      const [{ q, format }, { project }] = [c.req.valid('query'), c.var];
      const pages = await matchingPages(store, project, parseQuery(q));
      if (format === 'csv') return downloadResponse(asCsv(pages), CSV, 'sessions.csv');
      const lines = asNdjson(pages, (id) => whole(project, id));
      return downloadResponse(lines, NDJSON, 'sessions.ndjson');
    },
  );
}
