import { z } from '@hono/zod-openapi';
import { ModelName, OutputLimit } from '../../lib/api/settings.ts';
import { Patterns, PatternTarget, ReviewState } from '../../lib/patterns/api.ts';
import type { App } from '../http/app-types.ts';
import { json, QueryParams, route } from '../http/schemas.ts';
import type { Services } from '../services.ts';
import { findPatterns } from './find.ts';
import { cancelReview, reviewState, startReview } from './reviews.ts';

export function addPatternRoutes(app: App, services: Services): void {
  app.openapi(
    route('GET /api/patterns', 'What sets failed or slow sessions apart, strongest evidence first', json(Patterns), {
      query: QueryParams.extend({ target: PatternTarget.default('failed') }),
    }),
    async (c) => c.json(await findPatterns(services, c.var.project, c.req.valid('query'))),
  );

  app.openapi(
    route(
      'GET /api/patterns/review',
      "A model's latest review of failed and slow sessions, and the progress of one under way",
      json(ReviewState),
    ),
    async (c) => c.json(await reviewState(services, c.var.project)),
  );

  app.openapi(
    route(
      'POST /api/patterns/review',
      "Start a model's review of the last 7 days; GET follows its progress",
      json(ReviewState),
      {
        query: QueryParams.extend({
          model: ModelName.optional().describe("That of the project's patternReview by default, as are the limits"),
          maxUsd: z.coerce.number().positive().optional(),
          maxOutputTokens: z.coerce.number().pipe(OutputLimit).optional(),
        }),
      },
    ),
    async (c) => {
      await startReview(services, c.var.project, c.req.valid('query'));
      return c.json(await reviewState(services, c.var.project));
    },
  );

  app.openapi(
    route('DELETE /api/patterns/review', 'Cancel a review under way. The last one stays', json(ReviewState)),
    async (c) => {
      await cancelReview(services, c.var.project);
      return c.json(await reviewState(services, c.var.project));
    },
  );
}
