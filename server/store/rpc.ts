import { type MessagePort, Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Observer } from '../../ingest/build/background.ts';
import { type ErrorCode, messageOf, TurnreelError } from '../../lib/errors.ts';
import { SECOND } from '../../lib/units.ts';

const RESTART_AFTER_MS = SECOND;

/** An error on its way between threads. Node's own copy of one would lose its class and its code. */
interface SentError {
  code?: ErrorCode;
  message: string;
  stack?: string;
}

interface WorkerCalls {
  started(): Promise<void>;
  call(part: string, method: string, args: unknown[]): Promise<unknown>;
}

interface ParentCalls {
  report(doing: string, error: SentError): void;
  inform(news: string): void;
}

function toSent(error: unknown): SentError {
  const code = error instanceof TurnreelError ? error.code : undefined;
  return { code, message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

function fromSent({ code, message, stack }: SentError): Error {
  return Object.assign(code ? new TurnreelError(code, message) : new Error(message), { stack });
}

const channelOver = (port: MessagePort | Worker) => ({
  post: (message: unknown) => port.postMessage(message),
  on: (listener: (message: unknown) => void) => void port.on('message', listener),
  timeout: -1,
  // A reply that cannot be copied then fails its call, and does not end the thread.
  onGeneralError: (_: Error, method?: string) => method !== undefined,
});

/** In a worker: answers calls with the methods of the parts that `create` returns. One must be `thread`, with `close`. */
export function serveCalls(port: MessagePort, create: (observer: Observer) => Promise<Record<string, object>>): void {
  let parts: Record<string, object> = {};
  const parent = createBirpc<ParentCalls, WorkerCalls>(
    {
      async started() {
        parts = await create({
          report: (doing, error) => parent.report.asEvent(doing, toSent(error)),
          inform: (news) => parent.inform.asEvent(news),
        });
      },
      call: async (part, method, args) => Reflect.apply(Reflect.get(parts[part] ?? {}, method), parts[part], args),
    },
    { ...channelOver(port), serialize: (message) => (message.e ? { ...message, e: toSent(message.e) } : message) },
  );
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
  let running: ReturnType<typeof launch> | undefined;
  let wanted = false;

  async function launch() {
    const worker = new Worker(url, { workerData, resourceLimits: { maxYoungGenerationSizeMb } });
    const calls = createBirpc<WorkerCalls, ParentCalls>(
      { report: (doing, error) => report(doing, fromSent(error)), inform },
      {
        ...channelOver(worker),
        deserialize: (message) => (message.e ? { ...message, e: fromSent(message.e) } : message),
      },
    );
    worker.on('error', (error) => report('running a worker thread', error));
    worker.on('exit', () => {
      running = undefined;
      calls.$close(new TurnreelError('unavailable', 'A worker thread stopped. Try again.'));
      // It may have work in hand that no call will ask for.
      if (wanted) setTimeout(() => wanted && current().catch(() => {}), RESTART_AFTER_MS).unref();
    });
    await calls.started().catch(async (error) => {
      await worker.terminate();
      throw error;
    });
    return { worker, calls };
  }

  function current() {
    running ??= launch();
    return running;
  }

  await current();
  wanted = true;
  return {
    call: async (part, method, args) => (await current()).calls.call(part, method, args),
    async close() {
      wanted = false;
      const { worker, calls } = (await running?.catch(() => undefined)) ?? {};
      await calls?.call('thread', 'close', []).finally(() => worker?.terminate());
    },
  };
}
