import { ExplainRequest, Explanation, SuspectAgreement } from '../../lib/suspects/api.ts';
import type { App } from '../http/app-types.ts';
import { json, jsonBody, route, SessionParams } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import { explain } from './explain.ts';

export function addSuspectRoutes(app: App, services: Services): void {
  app.openapi(
    route(
      'POST /api/sessions/{id}/explain',
      'Ask a model why a session went wrong, and store its opinion',
      json(Explanation),
      {
        params: SessionParams,
        body: jsonBody(ExplainRequest),
      },
    ),
    async (c) => c.json(await explain(services, c.var.project, c.req.valid('param').id, c.req.valid('json'))),
  );

  app.openapi(
    route(
      'GET /api/suspects/agreement',
      'How often suspects agree with the causes that people marked',
      json(SuspectAgreement),
    ),
    async (c) => c.json(await services.store.reports.suspectAgreement(c.var.project)),
  );
}
