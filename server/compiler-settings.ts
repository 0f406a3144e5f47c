import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 has one optimising compiler, and it is slow. Ingest runs many functions a little each, and with the defaults
 * a quarter of a new server's CPU time goes to compiling them. Later versions have a quicker one, and other flags.
 * Call it once the threads are up: under changed flags, a new thread cannot use Node's precompiled code.
 */
export function spareTheCompiler(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--interrupt-budget=300000');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
}
