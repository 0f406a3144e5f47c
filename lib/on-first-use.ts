import { createRequire } from 'node:module';

/** For a large package: every thread loads the code that imports it, and most never call it. */
export function onFirstUse<Exports>(name: string): () => Exports {
  let loaded: Exports | undefined;
  return () => (loaded ??= createRequire(import.meta.url)(name) as Exports);
}
