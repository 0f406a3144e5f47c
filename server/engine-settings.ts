import { setFlagsFromString } from 'node:v8';

/** On a machine with much memory, V8 would let a heap grow to four times what is in use. */
const FLAGS = ['--heap-growing-percent=50'];

/**
 * Node 20 has one optimising compiler, and it is slow. Ingest runs many functions a little each, and with the defaults
 * a quarter of a new server's CPU time goes to compiling them. Later versions have a quicker one, and other flags.
 */
const NODE_20_FLAGS = [
  '--interrupt-budget=300000',
  '--max-inlined-bytecode-size-cumulative=100',
  '--no-turbo-loop-peeling',
  // Few young objects survive, so waking other threads to copy them costs more than it saves.
  '--no-parallel-scavenge',
];

/** Call it once the threads are up: under changed flags, a new thread cannot use precompiled code. */
export function tuneEngine(): void {
  const isNode20 = process.versions.node.startsWith('20.');
  for (const flag of isNode20 ? [...FLAGS, ...NODE_20_FLAGS] : FLAGS) setFlagsFromString(flag);
}
