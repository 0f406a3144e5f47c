import type { MiddlewareHandler } from 'hono';
import type { Env } from './app-types.ts';

const HEADERS = Object.entries({
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
});

/** Defaults for every reply. A reply's own headers win, which the viewer's files use for caching and their policy. */
export const securityHeaders: MiddlewareHandler<Env> = (c, next) => {
  for (const [name, value] of HEADERS) c.env.outgoing.setHeader(name, value);
  return next();
};
