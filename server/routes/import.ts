import { createRoute, z } from '@hono/zod-openapi';
import type { Arrival, Rejection } from '../../ingest/batch.ts';
import { readId } from '../../ingest/checks.ts';
import { FORMAT_NAMES } from '../../ingest/import/formats.ts';
import { importFile } from '../../ingest/import/index.ts';
import { may } from '../../lib/access.ts';
import { isDismissal } from '../../lib/events/types.ts';
import type { App } from '../http/app-types.ts';
import { readJsonBody } from '../http/body.ts';
import type { Services } from '../services.ts';
import { Rejections } from './records.ts';
import { ErrorReply, json } from './schemas.ts';

const CHUNK_BYTES = 256 * 1024;

const ImportReport = z
  .object({
    format: z.string().describe(`One of ${FORMAT_NAMES.join(', ')}`),
    sessions: z.number().describe('How many sessions the file holds, new or not'),
    rejected: Rejections.describe('The first 100 parts that were left out'),
    rejectedCount: z.number(),
  })
  .meta({ id: 'ImportReport' });

/** Other requests get their turn between chunks. */
async function* inChunks(body: Buffer): AsyncGenerator<Buffer> {
  for (let at = 0; at < body.length; at += CHUNK_BYTES) {
    yield body.subarray(at, at + CHUNK_BYTES);
    await new Promise(setImmediate);
  }
}

const NO_DISMISSALS = 'An ingest key cannot dismiss a finding. To keep dismissals, import with an admin key.';

export function addImportRoutes(app: App, { pipeline }: Services): void {
  app.openapi(
    createRoute({
      method: 'post',
      path: '/v1/import',
      summary: 'Import a file, gzip or not. Its format is detected from its content',
      request: {
        query: z.object({
          experiment: z.string().optional().describe('Names a set of trials'),
          session_id: z.string().optional().describe('For turn records that have none'),
        }),
      },
      responses: {
        ...json(ImportReport, 'What was good is on disk'),
        400: {
          description: 'The format is unknown, or nothing in the file was good',
          content: { 'application/json': { schema: ErrorReply } },
        },
      },
    }),
    async (c) => {
      const query = c.req.valid('query');
      const options = { experiment: readId('?experiment=', query.experiment), sessionId: query.session_id };
      const how = { imported: true, tally: new Map<string, number>() };
      const isAllowed = (arrival: Arrival) => !isDismissal(arrival.event) || may(c.var.caller.role, 'review');
      const store = async (arrivals: Arrival[]): Promise<Rejection[]> => [
        ...arrivals.flatMap((arrival) =>
          isAllowed(arrival) ? [] : { line: arrival.line ?? 1, message: NO_DISMISSALS },
        ),
        ...(await pipeline.accept(c.var.project, arrivals.filter(isAllowed), how)),
      ];
      return c.json(await importFile(inChunks(await readJsonBody(c)), options, store), 200);
    },
  );
}
