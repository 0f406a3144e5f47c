import { may } from '../../lib/access.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { Topics } from '../../lib/topics/api.ts';
import type { App } from '../http/app-types.ts';
import { json, QueryParams, route, wholeNumber, yesOrNo } from '../http/schemas.ts';
import { readTraits } from '../read-sessions.ts';
import type { Services } from '../services.ts';
import { findTopics } from './find.ts';

const MAX_SESSIONS = 10_000;

export function addTopicRoutes(app: App, services: Services): void {
  app.openapi(
    route('GET /api/topics', 'The newest sessions that match, grouped by what the user first asked for', json(Topics), {
      query: QueryParams.extend({
        limit: wholeNumber(1, MAX_SESSIONS).default(MAX_SESSIONS).describe('How many sessions to read'),
        offline: yesOrNo.describe('True leaves the embedding model unused, as does any role but admin'),
      }),
    }),
    async (c) => {
      const { q, limit, ...asked } = c.req.valid('query');
      // Embeddings cost money, which a key that only reads must not spend.
      const offline = asked.offline || !may(c.var.caller.role, 'manage');
      const { sessions, more } = await readTraits(services.store, c.var.project, parseQuery(q), limit);
      return c.json({ ...(await findTopics(services, c.var.project, sessions, { offline })), capped: more });
    },
  );
}
