import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { Changes } from '../../lib/api/reports.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';
import type { Authenticator } from '../auth/authenticator.ts';
import type { App, Caller } from '../http/app-types.ts';
import { route } from '../http/schemas.ts';
import type { Services } from '../services.ts';

const POLL_MS = 250;
/** Proxies close a connection that stays silent. */
const HEARTBEAT_MS = 20 * SECOND;

export function addLiveRoutes(app: App, { store, stopping, log, now }: Services, authenticator: Authenticator): void {
  async function follow(stream: SSEStreamingApi, caller: Caller): Promise<void> {
    let revision: number | null = null;
    let spokeAt = now();
    while (!stream.aborted && !stopping.aborted && (await authenticator.stillAdmits(caller))) {
      const changes: Changes | null = await store.sessions.changesSince(caller.project, revision);
      // When only other projects have changed, the revision moves on and nothing is said.
      const isNews = changes !== null && changes.sessionIds?.length !== 0;
      if (isNews) await stream.writeSSE({ data: JSON.stringify(changes), retry: SECOND });
      else if (now() - spokeAt >= HEARTBEAT_MS) await stream.write(':\n\n');
      if (isNews || now() - spokeAt >= HEARTBEAT_MS) spokeAt = now();
      revision = changes?.revision ?? revision;
      await stream.sleep(POLL_MS);
    }
  }

  /** Left to Hono, the error would be printed whole, past the log's filters. The stream ends, and browsers reconnect. */
  function report(err: unknown): void {
    if (!(err instanceof TurnreelError)) log.error({ err }, 'Failed on GET /api/live');
  }

  app.openapi(
    route('GET /api/live', 'Server-sent events: one on connecting, then one whenever sessions change', {
      200: { description: 'The data of each event', content: { 'text/event-stream': { schema: Changes } } },
    }),
    (c) => streamSSE(c, (stream) => follow(stream, c.var.caller).catch(report)),
  );
}
