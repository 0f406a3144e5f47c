import { and, desc, eq, sql } from 'drizzle-orm';
import type { Storage } from '../../lib/api/reports.ts';
import { recordOf } from '../../lib/collections.ts';
import { BASELINE_WINDOW_MS, WARMUP_SESSIONS } from '../../lib/sampling/verdict.ts';
import { KEEP_REASONS, TIERS } from '../../lib/vocabulary.ts';
import { countWhere, total } from '../sql/aggregates.ts';
import type { Context } from '../sql/context.ts';
import { select } from '../sql/db.ts';
import { getCounter } from '../sql/settings.ts';
import { contents, sessions } from '../sql/tables.ts';
import { archiveBytes } from '../sql/usage.ts';
import { census } from './census.ts';
import { keptFor } from './kept.ts';
import { listedIn } from './population.ts';

const AGENTS_SHOWN = 50;

async function busiestAgents({ db, baselines, now }: Context, project: string): Promise<Storage['agents']> {
  const recent = and(listedIn(project), sql`${sessions.firstEventAt} >= ${now() - BASELINE_WINDOW_MS}`);
  const busiest = select({ agent: sessions.agent }).from(sessions).where(recent).groupBy(sessions.agent);
  const agents: Storage['agents'] = [];
  for (const { agent } of await db.all(
    busiest.orderBy(desc(sql`count(*)`), sql`${sessions.agent} nulls first`).limit(AGENTS_SHOWN),
  )) {
    const { sessions, slowFromMs } = await baselines.of(db, { project, agent });
    agents.push({ agent, sessions, slowFromMs, warmingUp: sessions < WARMUP_SESSIONS });
  }
  return agents;
}

export async function storage(context: Context, project: string): Promise<Storage> {
  const { db, backend, policy } = context;
  const byTier = await db.all(
    select({ tier: sessions.tier, bytes: total(sql`coalesce(${sessions.segmentLength}, length(${contents.pack}))`) })
      .from(sessions)
      .leftJoin(contents, eq(contents.sessionKey, sessions.key))
      .where(listedIn(project))
      .groupBy(sessions.tier),
  );
  const kept = recordOf(KEEP_REASONS, () => sql<number>`0`);
  for (const reason of KEEP_REASONS) kept[reason] = countWhere((await keptFor(context, project, [reason])).test);
  const { tiers, unlisted } = await census(context, project);
  return {
    tiers: recordOf(TIERS, (tier) => ({
      sessions: tiers[tier],
      bytes: byTier.find((row) => row.tier === tier)?.bytes ?? 0,
    })),
    unlisted,
    keptFor: (await db.first(select(kept).from(sessions).where(listedIn(project)))) ?? recordOf(KEEP_REASONS, () => 0),
    agents: await busiestAgents(context, project),
    receivedBytes: await getCounter(db, `received ${project}`),
    databaseBytes: await backend.databaseBytes(),
    archiveBytes: await archiveBytes(db),
    policy,
  };
}
