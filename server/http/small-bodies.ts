import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { TurnreelError } from '../../lib/errors.ts';
import type { Env } from './app-types.ts';
import { isSending } from './routing.ts';

/** Settings with as many judges as they may hold, each with the longest rubric, are 2 MB. */
const MAX_MIB = 4;

const limit = bodyLimit({
  maxSize: MAX_MIB * 1024 * 1024,
  onError() {
    throw new TurnreelError('too_large', `The body is over ${MAX_MIB} MiB, the most this route takes. Send less.`);
  },
});

/** Ingest routes have limits of their own. The others parse their bodies whole. */
export const smallBodies: MiddlewareHandler<Env> = (c, next) =>
  c.req.method === 'GET' || isSending(c.req.method, c.req.path) ? next() : limit(c, next);
