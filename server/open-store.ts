import type { ReportError } from '../db/rpc.ts';
import { openSqliteStore } from '../db/sqlite/threaded-store.ts';
import type { Store } from '../db/store.ts';
import { type Config, policyOf } from './config.ts';

export function openConfiguredStore(
  config: Config,
  { maintains }: { maintains: boolean },
  report: ReportError,
): Promise<Store> {
  return openSqliteStore({ dataDir: config.data, policy: policyOf(config), maintains }, report);
}
