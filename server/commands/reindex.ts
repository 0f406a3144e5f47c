import { Command } from 'commander';
import type { ReindexReport } from '../../lib/api/settings.ts';
import { type Connection, type Target, withConnection, withTargetFlags } from './connection.ts';

const SESSIONS_PER_REQUEST = '500';

/** Resolves to how many sessions were read again. */
export async function reindex(api: Connection, q = ''): Promise<number> {
  const search = new URLSearchParams({ q, limit: SESSIONS_PER_REQUEST });
  for (let done = 0; ; ) {
    const { sessions, nextCursor } = await api.json<ReindexReport>('POST', `/api/reindex?${search}`);
    done += sessions;
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${nextCursor ? `${done} sessions so far` : ''}`);
    if (!nextCursor) return done;
    search.set('cursor', nextCursor);
  }
}

export const reindexCommand = withTargetFlags(new Command('reindex'))
  .description("apply today's dialects, prices and settings to stored sessions")
  .argument('[query]', 'only the sessions that match')
  .action(async (query: string | undefined, options: Target) => {
    console.log(`Reindexed ${await withConnection(options, (api) => reindex(api, query))} sessions.`);
  });
