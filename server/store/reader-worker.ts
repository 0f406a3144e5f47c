import { parentPort, workerData } from 'node:worker_threads';
import { openContext } from '../../db/context.ts';
import { openReports } from '../../db/reports/index.ts';
import { openSessionReader } from '../../db/sessions/index.ts';
import { serveCalls } from './rpc.ts';

/* A thread that answers queries. */

if (parentPort) {
  serveCalls(parentPort, async () => {
    const context = await openContext(workerData, { access: 'read' });
    const thread = { close: () => context.backend.close() };
    return { sessions: openSessionReader(context), reports: openReports(context), thread };
  });
}
