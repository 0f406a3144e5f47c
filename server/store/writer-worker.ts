import { randomBytes } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';
import { BackgroundWriter } from '../../ingest/build/background.ts';
import { openForWriting } from '../../ingest/build/lifecycle.ts';
import { serveCalls } from './rpc.ts';

const randomHex = () => randomBytes(16).toString('hex');

if (parentPort) {
  serveCalls(parentPort, async (report) => {
    const environment = { randomHex, report };
    return new BackgroundWriter(await openForWriting(workerData, environment), environment);
  });
}
