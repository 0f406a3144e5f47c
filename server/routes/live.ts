import { createRoute } from '@hono/zod-openapi';
import { streamSSE } from 'hono/streaming';
import { Changes } from '../../lib/api/reports.ts';
import { SECOND } from '../../lib/units.ts';
import type { Gate } from '../auth/gate.ts';
import type { App, Services } from '../http/app-types.ts';

const POLL_MS = 250;
/** Proxies close a connection that stays silent. */
const HEARTBEAT_MS = 20 * SECOND;

export function addLiveRoutes(app: App, { store, stopping, now }: Services, gate: Gate): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/live',
      summary: 'Server-sent events: one on connecting, then one whenever sessions change',
      responses: {
        200: { description: 'The data of each event', content: { 'text/event-stream': { schema: Changes } } },
      },
    }),
    (c) =>
      streamSSE(c, async (stream) => {
        let revision: number | null = null;
        let spokeAt = now();
        while (!stream.aborted && !stopping.aborted && (await gate.stillAdmits(c.var.caller))) {
          const changes: Changes | null = await store.changesSince(c.var.project, revision);
          if (changes) await stream.writeSSE({ data: JSON.stringify(changes), retry: SECOND });
          else if (now() - spokeAt >= HEARTBEAT_MS) await stream.write(':\n\n');
          if (changes || now() - spokeAt >= HEARTBEAT_MS) spokeAt = now();
          revision = changes?.revision ?? revision;
          await stream.sleep(POLL_MS);
        }
      }),
  );
}
