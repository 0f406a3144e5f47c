import { parentPort } from 'node:worker_threads';
import { minePatterns } from '../../lib/patterns/mine.ts';
import { groupPrompts } from '../../lib/topics/group-prompts.ts';
import { serveCalls } from '../store/rpc.ts';

/** Pure functions too slow for the thread that takes requests. Arguments and results must survive structuredClone. */
const ANALYSES = {
  groupPrompts,
  minePatterns,
};
export type Analyses = typeof ANALYSES;

if (parentPort) serveCalls(parentPort, async () => ({ analyses: ANALYSES, thread: { close() {} } }));
