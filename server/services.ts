import type { Logger } from 'pino';
import type { Store } from '../db/store.ts';
import type { Pipeline } from '../ingest/pipeline.ts';
import type { Analyst } from './analyst.ts';
import type { Embedder } from './embedder.ts';
import type { Models } from './models.ts';
import type { ReceivedBytes } from './received-bytes.ts';
import type { Refusals } from './refusals.ts';

/** What one server's routes, gRPC and jobs share. */
export interface Services {
  store: Store;
  pipeline: Pipeline;
  log: Logger;
  models: Models;
  analyst: Analyst;
  embedder: Embedder;
  refusals: Refusals;
  received: ReceivedBytes;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
  now(): number;
}
