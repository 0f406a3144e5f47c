import type { Store, StoreLocation } from '../db/store.ts';
import type { Observer } from '../ingest/build/background.ts';
import { type Config, policyOf } from './config.ts';
import { openStore } from './store/threaded-store.ts';

export function locationOf(config: Pick<Config, 'data' | 'databaseUrl' | 'archiveUrl'>): StoreLocation {
  // An environment variable that is set but empty names nothing.
  return {
    dataDir: config.data,
    databaseUrl: config.databaseUrl || undefined,
    archiveUrl: config.archiveUrl || undefined,
  };
}

export function openConfiguredStore(
  config: Config,
  { maintains }: { maintains: boolean },
  observer: Observer,
): Promise<Store> {
  return openStore({ ...locationOf(config), policy: policyOf(config), maintains }, observer);
}
