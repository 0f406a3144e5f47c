import { parentPort, workerData } from 'node:worker_threads';
import { Reader } from '../../db/sessions/reader.ts';
import { serveCalls } from './rpc.ts';

if (parentPort) serveCalls(parentPort, async () => new Reader(workerData));
