import type { HttpBindings } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Logger } from 'pino';
import type { Store } from '../../db/store.ts';
import type { Rejection } from '../../ingest/batch.ts';
import type { Pipeline } from '../../ingest/pipeline.ts';
import type { Analyst } from '../analyst.ts';
import type { Caller } from '../auth/gate.ts';
import type { Embedder } from '../embedder.ts';
import type { Models } from '../models.ts';
import type { Refusals } from '../refusals.ts';

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    project: string;
    /** Set for every route that needs a key. */
    caller: Caller;
    bodyBytes?: number;
    /** The parts of a request that were left out, for the Storage page. */
    rejected?: readonly Rejection[];
    /** Set by OTLP routes, whose errors have a format of their own. */
    otlpEncoding?: 'json' | 'protobuf';
  };
}

export type App = OpenAPIHono<Env>;
export type RequestContext = Context<Env>;

export interface Services {
  store: Store;
  pipeline: Pipeline;
  log: Logger;
  models: Models;
  analyst: Analyst;
  embedder: Embedder;
  refusals: Refusals;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
  now(): number;
}
