import { createRoute, z } from '@hono/zod-openapi';
import { Calibration, JudgeList, JudgeRun, JudgeStatus } from '../../lib/api/judges.ts';
import { Judge } from '../../lib/api/settings.ts';
import type { App } from '../http/app-types.ts';
import { calibrateJudge } from '../judging/calibrate.ts';
import { judgesOf } from '../judging/judges.ts';
import type { Services } from '../services.ts';
import { Done, json, jsonBody, QueryParams, wholeNumber, yesOrNo } from './schemas.ts';

const params = z.object({ name: Judge.shape.name });

export function addJudgeRoutes(app: App, services: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/judges',
      summary: 'The judges, with their progress, spending and errors',
      responses: json(JudgeList),
    }),
    async (c) => c.json({ judges: await judgesOf(services, c.var.project).list() }),
  );

  app.openapi(
    createRoute({
      method: 'put',
      path: '/api/judges/{name}',
      summary: 'Add or replace a judge',
      request: { params, body: jsonBody(Judge.omit({ name: true })) },
      responses: json(JudgeStatus),
    }),
    async (c) =>
      c.json(await judgesOf(services, c.var.project).put({ ...c.req.valid('param'), ...c.req.valid('json') })),
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/judges/{name}',
      summary: 'Remove a judge. Its scores stay',
      request: { params },
      responses: json(Done),
    }),
    async (c) => {
      await judgesOf(services, c.var.project).remove(c.req.valid('param').name);
      return c.json({ ok: true });
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/judges/{name}/run',
      summary: 'Begin to score the sessions that match. GET /api/judges shows the progress',
      request: {
        params,
        query: QueryParams.extend({
          limit: wholeNumber(1, 10_000).default(1000).describe('Only this many of the newest'),
          again: yesOrNo.describe('Also those that are already scored'),
        }),
      },
      responses: json(JudgeRun),
    }),
    async (c) => {
      const { judge, bench } = await judgesOf(services, c.var.project).find(c.req.valid('param').name);
      return c.json(await bench.start(judge, c.req.valid('query')));
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/judges/{name}/run',
      summary: 'Cancel a run. Its scores stay',
      request: { params },
      responses: json(JudgeStatus),
    }),
    async (c) => {
      const { judge, bench } = await judgesOf(services, c.var.project).find(c.req.valid('param').name);
      await bench.cancel();
      return c.json(await bench.status(judge));
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/judges/{name}/calibration',
      summary: "Compare a judge's scores with people's labels, on the sessions that match",
      request: {
        params,
        query: QueryParams.extend({ label: z.string().optional().describe('Only feedback of this name') }),
      },
      responses: json(Calibration),
    }),
    async (c) => {
      const { judge } = await judgesOf(services, c.var.project).find(c.req.valid('param').name);
      return c.json(await calibrateJudge(services.store, c.var.project, judge, c.req.valid('query')));
    },
  );
}
