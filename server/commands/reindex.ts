import { Command } from 'commander';
import type { ReindexReport } from '../../lib/api/settings.ts';
import { invalid } from '../../lib/errors.ts';
import { countOf } from '../../lib/figures.ts';
import type { RedactionKind } from '../../lib/redaction/rules.ts';
import { redactFlag } from '../config.ts';
import { type Connection, type Target, withConnection, withTargetFlags } from './connection.ts';
import { showProgress } from './progress.ts';

const SESSIONS_PER_REQUEST = '500';

/** Resolves to how many sessions were read again, and how many of them redaction changed. */
export async function reindex(api: Connection, q = '', redact: RedactionKind[] = []) {
  const search = new URLSearchParams({ q, limit: SESSIONS_PER_REQUEST });
  if (redact.length > 0) search.set('redact', redact.join(','));
  const done = { sessions: 0, redacted: 0, unreadable: [] as string[] };
  for (;;) {
    const page = await api.json<ReindexReport>('POST', `/api/reindex?${search}`);
    done.sessions += page.sessions;
    done.redacted += page.redacted;
    done.unreadable.push(...page.unreadable);
    showProgress(page.nextCursor ? `${done.sessions} sessions so far` : '');
    if (!page.nextCursor) return done;
    search.set('cursor', page.nextCursor);
  }
}

function reportUnreadable(ids: string[]): void {
  if (ids.length === 0) return;
  console.error(
    `${countOf(ids.length, 'session')} could not be read and stayed as before. "turnreel doctor" says why.`,
  );
  process.exitCode = 1;
}

export const reindexCommand = withTargetFlags(new Command('reindex'))
  .description("apply today's dialects, prices and settings to stored sessions")
  .argument('[query]', 'only the sessions that match')
  .action(async (query: string | undefined, options: Target) => {
    const { sessions, unreadable } = await withConnection(options, (api) => reindex(api, query));
    console.log(`Reindexed ${countOf(sessions, 'session')}.`);
    reportUnreadable(unreadable);
  });

export const redactCommand = withTargetFlags(new Command('redact'))
  .description('redact the sessions that are already stored, in every tier; this cannot be undone')
  .argument('[query]', 'only the sessions that match')
  .addOption(redactFlag())
  .action(async (query: string | undefined, options: Target & { redact: RedactionKind[] }) => {
    if (options.redact.length === 0)
      throw invalid('--redact is off, so there is nothing to remove. Give --redact secrets.');
    const { sessions, redacted, unreadable } = await withConnection(options, (api) =>
      reindex(api, query, options.redact),
    );
    console.log(`Read ${countOf(sessions, 'session')} and redacted ${redacted} of them.`);
    reportUnreadable(unreadable);
  });
