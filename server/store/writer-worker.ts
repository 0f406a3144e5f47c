import { randomBytes } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';
import { openControl } from '../../db/control.ts';
import { Appender } from '../../db/events/log.ts';
import { openAsOwner } from '../../db/open.ts';
import { serveCalls } from './rpc.ts';

/* The thread that acknowledges events. It does nothing slow, so that no sender waits for another's session. */

if (parentPort) {
  serveCalls(parentPort, async ({ inform }) => {
    const context = await openAsOwner(workerData, { inform, randomHex: () => randomBytes(16).toString('hex') });
    const events = new Appender(context);
    const close = () => events.commit().then(() => context.backend.close());
    return { events, ...openControl(context), thread: { close } };
  });
}
