import { and, count, countDistinct, desc, eq, isNull, max, min, sql } from 'drizzle-orm';
import type { Storage } from '../../lib/api/reports.ts';
import { recordOf, sumOf } from '../../lib/collections.ts';
import { UNREAD_FIELD } from '../../lib/feedback/routine.ts';
import { reasonBits } from '../../lib/sampling/verdict.ts';
import { KEEP_REASONS, TIERS } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { receivedBytes } from '../projects/cache.ts';
import { inSeries } from '../rollups/ranges.ts';
import { countByTier } from '../rollups/tier-counts.ts';
import { keepBits } from '../sampling/keep-rules.ts';
import { isUnreadFacet } from '../sampling/unread.ts';
import { keptByQuery } from '../sessions/filter.ts';
import { FIRST_COLUMN } from '../sql/aggregates.ts';
import { select } from '../sql/db.ts';
import { facets, rollups, sessions } from '../sql/tables.ts';
import { archiveBytes } from '../sql/usage.ts';

const AGENTS_SHOWN = 50;

const UNREAD_NAMES_SHOWN = 50;
const WORDS_SHOWN = 12;

async function busiestAgents({ db, baselines }: Context, project: string): Promise<Storage['agents']> {
  const own = await baselines.ofProject(db, project);
  const agents: Storage['agents'] = [];
  for (const agent of [...own.agents.keys()].slice(0, AGENTS_SHOWN)) {
    const { sessions, slowFromMs, warmingUp } = await own.of(agent);
    agents.push({ agent, sessions, slowFromMs, warmingUp });
  }
  return agents;
}

async function unreadRatings({ db }: Context, project: string): Promise<Storage['unreadRatings']> {
  const unread = and(eq(facets.project, project), isUnreadFacet(db.driver.indexed(facets.field)));
  const sessions = countDistinct(facets.sessionKey);
  const names = await db.all(
    select({ field: facets.field, sessions, least: min(facets.number), most: max(facets.number) })
      .from(facets)
      .where(unread)
      .groupBy(facets.field)
      .orderBy(desc(sessions), facets.field)
      .limit(UNREAD_NAMES_SHOWN),
  );
  const ratings: Storage['unreadRatings'] = [];
  for (const { field, ...figures } of names) {
    const words = await db.all(
      select({ value: facets.value })
        .from(facets)
        .where(and(eq(facets.project, project), db.driver.same(facets.field, field), isNull(facets.number)))
        .groupBy(facets.value)
        .orderBy(desc(count()), facets.value)
        .limit(WORDS_SHOWN),
    );
    ratings.push({ name: field.slice(UNREAD_FIELD.length), ...figures, words: words.map(({ value }) => value) });
  }
  return ratings;
}

export async function storage(context: Context, project: string): Promise<Omit<Storage, 'problems'>> {
  const { db, backend, policy } = context;
  const { measure, key, sessions: number, amount } = rollups;
  const counted = await db.all(
    select({ measure, key, sessions: number, bytes: amount }).from(rollups).where(inSeries(project, 'census')),
  );
  const { unindexed } = db.driver;
  const held = await db.all(
    select({
      bits: await keepBits(context, project, { wanted: await keptByQuery(context, project) }),
      sessions: count(),
    })
      .from(sessions)
      .where(
        and(eq(sessions.tier, 'held'), sql`${unindexed(sessions.project)} = ${project}`, eq(sessions.listed, true)),
      )
      .groupBy(FIRST_COLUMN),
  );
  const settled = counted.flatMap((row) => (row.measure === 'kept' ? { ...row, bits: Number(row.key) } : []));
  const byReasons = [...held, ...settled];
  const { tiers, unlisted } = await countByTier(context, project);
  return {
    tiers: recordOf(TIERS, (tier) => ({
      sessions: tiers[tier],
      bytes: counted.find((row) => row.key === tier)?.bytes ?? 0,
    })),
    unlisted,
    keptFor: recordOf(KEEP_REASONS, (reason) =>
      sumOf(byReasons, (row) => (row.bits & reasonBits([reason]) ? row.sessions : 0)),
    ),
    unreadRatings: await unreadRatings(context, project),
    agents: await busiestAgents(context, project),
    receivedBytes: await receivedBytes(db, project),
    databaseBytes: await backend.databaseBytes(),
    archiveBytes: await archiveBytes(db),
    policy,
  };
}
