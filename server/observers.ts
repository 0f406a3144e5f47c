import type { MiddlewareHandler } from 'hono';
import type { Env, Services } from './http/app-types.ts';
import { watchSenders } from './refusals.ts';

/** They wrap every request, refused ones too, and change none. */
export function observers(services: Services): MiddlewareHandler<Env>[] {
  return [watchSenders(services)];
}
