import { createRoute, z } from '@hono/zod-openapi';
import { ModelName, OutputLimit } from '../../lib/api/settings.ts';
import { Patterns, PatternTarget, ReviewState } from '../../lib/patterns/api.ts';
import type { App } from '../http/app-types.ts';
import { json, QueryParams } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import { findPatterns } from './find.ts';
import { cancelReview, reviewState, startReview } from './reviews.ts';

export function addPatternRoutes(app: App, services: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/patterns',
      summary: 'What sets failed or slow sessions apart, strongest evidence first',
      request: { query: QueryParams.extend({ target: PatternTarget.default('failed') }) },
      responses: json(Patterns),
    }),
    async (c) => c.json(await findPatterns(services, c.var.project, c.req.valid('query'))),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/patterns/review',
      summary: "A model's latest review of failed and slow sessions, and the progress of one under way",
      responses: json(ReviewState),
    }),
    async (c) => c.json(await reviewState(services, c.var.project)),
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/patterns/review',
      summary: "Start a model's review of the last 7 days; GET follows its progress",
      request: {
        query: QueryParams.extend({
          model: ModelName.optional().describe("That of the project's patternReview by default, as are the limits"),
          maxUsd: z.coerce.number().positive().optional(),
          maxOutputTokens: z.coerce.number().pipe(OutputLimit).optional(),
        }),
      },
      responses: json(ReviewState),
    }),
    async (c) => {
      await startReview(services, c.var.project, c.req.valid('query'));
      return c.json(await reviewState(services, c.var.project));
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/patterns/review',
      summary: 'Cancel a review under way. The last one stays',
      responses: json(ReviewState),
    }),
    async (c) => {
      await cancelReview(services, c.var.project);
      return c.json(await reviewState(services, c.var.project));
    },
  );
}
