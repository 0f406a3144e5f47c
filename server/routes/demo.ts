import { z } from '@hono/zod-openapi';
import type { Batch } from '../../ingest/batch.ts';
import { readFeedback } from '../../ingest/feedback.ts';
import { jsonItems, readItems } from '../../ingest/json-items.ts';
import { parseOtlpJson } from '../../ingest/otlp/json-common.ts';
import { readJsonTraces } from '../../ingest/otlp/json-traces.ts';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { fieldTerm } from '../../lib/query/write.ts';
import { DEMO_TAG } from '../../lib/vocabulary.ts';
import type { App } from '../http/app-types.ts';
import { Deleted, json, route } from '../http/schemas.ts';
import type { Services } from '../services.ts';

const READERS = {
  '/v1/traces': (body: Buffer): Batch => readJsonTraces(parseOtlpJson(body)),
  '/v1/turns': (body: Buffer): Batch => readItems(jsonItems(body), readTurnRecord),
  '/v1/feedback': (body: Buffer): Batch => readItems(jsonItems(body), readFeedback),
};

export function addDemoRoutes(app: App, { received, store, pipeline, now }: Services): void {
  const remove = (project: string) => store.editor.deleteSessions(project, parseQuery(fieldTerm('tag', DEMO_TAG)));

  app.openapi(
    route('POST /api/demo', 'Load the demo sessions, replacing earlier ones', json(z.object({ sessions: z.number() }))),
    async (c) => {
      const { demoRequests } = await import('../../ingest/demo/index.ts');
      const { sessions, requests } = demoRequests({ now: now() });
      await remove(c.var.project);
      for (const { path, body } of requests) {
        const bytes = Buffer.from(body);
        await pipeline.accept(c.var.project, READERS[path](bytes).arrivals);
        received.add(c.var.project, bytes.length);
      }
      await store.upkeep.catchUp();
      return c.json({ sessions });
    },
  );

  app.openapi(route('DELETE /api/demo', 'Remove the demo sessions', json(Deleted)), async (c) =>
    c.json({ deleted: await remove(c.var.project) }),
  );
}
