import { onTestFinished } from 'vitest';
import { Pipeline } from '../ingest/pipeline.ts';
import { JobRunner } from '../server/jobs/runner.ts';
import { createLog } from '../server/log.ts';
import { Models } from '../server/models/providers.ts';
import { Refusals } from '../server/refusals.ts';
import { asStore } from './store.ts';

/**
 * The services of one more server on a store from `openStore`, in this process. `logged` has its log lines.
 * After `cutOff` the store refuses it everything, which to the others is a server that has died.
 */
export function openNode(opened, { env = {}, now = Date.now } = {}) {
  const stop = new AbortController();
  const logged = [];
  const calls = [];
  let isCutOff = false;
  const call =
    (name) =>
    async (...args) => {
      if (isCutOff) throw new Error('The store is down');
      calls.push(name);
      return opened.writer[name](...args);
    };
  const store = asStore(new Proxy({}, { get: (_, name) => call(name) }));
  onTestFinished(() => stop.abort());
  const log = createLog({ logLevel: 'debug' }, { write: (line) => logged.push(JSON.parse(line)) }, env);
  return {
    store,
    jobs: new JobRunner({ store, log, stopping: stop.signal, now }),
    pipeline: new Pipeline(store, { redact: [], content: 'keep' }),
    log,
    models: new Models(env),
    refusals: new Refusals(now),
    received: { add() {}, async save() {} },
    stopping: stop.signal,
    now,
    logged,
    calls,
    stop: () => stop.abort(),
    cutOff(value = true) {
      isCutOff = value;
    },
  };
}
