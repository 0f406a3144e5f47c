import { randomBytes } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';
import { openContext } from '../../db/context.ts';
import { runInBackground } from '../../ingest/build/background.ts';
import { openBuilding } from '../../ingest/build/index.ts';
import { serveCalls } from './rpc.ts';

/* The thread that makes every change to sessions. */

if (parentPort) {
  serveCalls(parentPort, async (observer) => {
    const context = await openContext(workerData, { access: 'write' });
    const building = openBuilding(context, { id: randomBytes(16).toString('hex'), report: observer.report });
    const stop = new AbortController();
    runInBackground(context, building.steps, observer, stop.signal);
    async function close() {
      stop.abort();
      await building.close();
      await context.backend.close();
    }
    return { editor: building.editor, upkeep: building.upkeep, thread: { close } };
  });
}
