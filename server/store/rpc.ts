import { type MessagePort, Worker } from 'node:worker_threads';
import type { Observer } from '../../ingest/build/background.ts';
import { type ErrorCode, messageOf, TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';

interface WireError {
  code?: ErrorCode;
  message: string;
  stack?: string;
}
type CallMessage = { id: number; part: string; method: string; args: unknown[] };
type WorkerMessage =
  { id: number; result?: unknown; error?: WireError } | { doing: string; error: WireError } | { news: string };

/** The reply with this id says whether the worker came up. */
const STARTED = 0;
const RESTART_AFTER_MS = SECOND;

function toWire(error: unknown): WireError {
  const code = error instanceof TurnreelError ? error.code : undefined;
  return { code, message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

function fromWire({ code, message, stack }: WireError): Error {
  return Object.assign(code ? new TurnreelError(code, message) : new Error(message), { stack });
}

/** In a worker: answers calls with the methods of the parts that `create` returns. One must be `thread`, with `close`. */
export function serveCalls(port: MessagePort, create: (observer: Observer) => Promise<Record<string, object>>): void {
  const reply = async (id: number, run: () => unknown) => {
    try {
      port.postMessage({ id, result: await run() });
    } catch (error) {
      port.postMessage({ id, error: toWire(error) });
    }
  };
  reply(STARTED, async () => {
    const service = await create({
      report: (doing, error) => port.postMessage({ doing, error: toWire(error) }),
      inform: (news) => port.postMessage({ news }),
    });
    port.on('message', ({ id, part, method, args }: CallMessage) =>
      reply(id, () => Reflect.apply(Reflect.get(service[part] ?? {}, method), service[part], args)),
    );
  });
}

export interface WorkerHandle {
  call(part: string, method: string, args: unknown[]): Promise<unknown>;
  close(): Promise<void>;
}

/** Starts a worker that runs `serveCalls`. One that dies fails its open calls and is replaced. */
export async function startWorker(
  url: URL,
  workerData: unknown,
  { report, inform }: Observer,
  maxYoungGenerationSizeMb = 48,
): Promise<WorkerHandle> {
  const open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  const expect = (id: number) => new Promise((resolve, reject) => open.set(id, { resolve, reject }));
  let lastId = STARTED;
  let running: Promise<Worker> | undefined;
  let wanted = false;

  const launch = async () => {
    const worker = new Worker(url, { workerData, resourceLimits: { maxYoungGenerationSizeMb } });
    worker.on('message', (message: WorkerMessage) => {
      if ('news' in message) return inform(message.news);
      if ('doing' in message) return report(message.doing, fromWire(message.error));
      const call = open.get(message.id);
      open.delete(message.id);
      if (message.error) call?.reject(fromWire(message.error));
      else call?.resolve(message.result);
    });
    worker.on('error', (error) => report('running a worker thread', error));
    worker.on('exit', () => {
      running = undefined;
      for (const call of open.values())
        call.reject(new TurnreelError('unavailable', 'A worker thread stopped. Try again.'));
      open.clear();
      // It may have work in hand that no call will ask for.
      if (wanted) setTimeout(() => wanted && current().catch(() => {}), RESTART_AFTER_MS).unref();
    });
    await expect(STARTED).catch(async (error) => {
      await worker.terminate();
      throw error;
    });
    return worker;
  };

  const current = () => {
    running ??= launch();
    return running;
  };

  const call = async (part: string, method: string, args: unknown[]) => {
    const worker = await current();
    const id = ++lastId;
    worker.postMessage({ id, part, method, args } satisfies CallMessage);
    return expect(id);
  };

  await current();
  wanted = true;
  return {
    call,
    async close() {
      wanted = false;
      const worker = await running?.catch(() => undefined);
      if (!worker) return;
      await call('thread', 'close', []).finally(() => worker.terminate());
    },
  };
}
