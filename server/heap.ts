import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with much memory, V8 would let a heap grow to four times what is in use.
 * Call it once the threads are up: under changed flags, a new thread cannot use precompiled code.
 */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
