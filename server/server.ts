import { getRequestListener } from '@hono/node-server';
import { Pipeline } from '../ingest/pipeline.ts';
import { invalid, messageOf } from '../lib/errors.ts';
import { Analyst } from './analyst.ts';
import { type Config, DEFAULT_GRPC_PORT } from './config.ts';
import { Embedder } from './embedder.ts';
import type { Services } from './http/app-types.ts';
import { isLoopback } from './http/host-guard.ts';
import { bracketed, type Listening, listen } from './listen.ts';
import { createLog } from './log.ts';
import { Models } from './models.ts';
import { openConfiguredStore } from './open-store.ts';
import { announce } from './presence.ts';
import { Refusals } from './refusals.ts';

export interface StartOptions {
  /** For a command's own short-lived server: it does not know the user's settings, so it must sample nothing. */
  temporary?: boolean;
}

export interface RunningServer extends Listening {
  grpcPort?: number;
}

async function startGrpc({ host, grpcPort }: Config, services: Services) {
  if (grpcPort === 'off') return undefined;
  const { listenGrpc } = await import('./grpc.ts');
  return listenGrpc(host, grpcPort ?? DEFAULT_GRPC_PORT, services).catch((error) => {
    if (grpcPort !== undefined) throw error;
    services.log.warn(`${messageOf(error)} Going on without gRPC.`);
    return undefined;
  });
}

export async function startServer(config: Config, { temporary = false }: StartOptions = {}): Promise<RunningServer> {
  const authOff = !config.auth || /^(1|true|yes)$/i.test(process.env.TURNREEL_NO_AUTH ?? '');
  if (!isLoopback(config.host) && !authOff) {
    throw invalid(
      `With --host ${config.host}, anyone who can reach this machine could read and delete sessions. If the network is trusted, add --no-auth.`,
    );
  }
  const log = createLog(config);
  // The routes load while the database threads start.
  const [store, { createApp }] = await Promise.all([
    openConfiguredStore(config, { maintains: !temporary }, (doing, err) => log.error({ err }, `Failed at ${doing}`)),
    import('./app.ts'),
  ]);
  try {
    const stop = new AbortController();
    const pipeline = new Pipeline(store, config);
    const models = new Models(process.env);
    const services: Services = {
      store,
      pipeline,
      log,
      models,
      embedder: new Embedder(models, stop.signal),
      analyst: new Analyst((doing, err) => log.error({ err }, `Failed at ${doing}`)),
      refusals: new Refusals(Date.now),
      stopping: stop.signal,
      now: Date.now,
    };
    const app = createApp(services, [...config.allowedHosts, bracketed(config.host)]);
    const http = await listen(config.host, config.port, getRequestListener(app.fetch), log);
    const grpc = await startGrpc(config, services);
    const withdraw = temporary ? undefined : await announce(config.data, http.localUrl);
    const jobs = temporary ? undefined : import('./background.ts').then(({ runJobs }) => runJobs(services));
    return {
      ...http,
      grpcPort: grpc?.port,
      async close() {
        stop.abort();
        await withdraw?.();
        await Promise.all([http.close(), grpc?.close(), jobs]);
        await Promise.all([store.close(), services.analyst.close()]);
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}
