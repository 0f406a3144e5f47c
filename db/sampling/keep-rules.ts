import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { RoutineRating } from '../../lib/feedback/routine.ts';
import { type Baseline, HAS_UNREAD_RATING, reasonBits } from '../../lib/sampling/verdict.ts';
import { KEEP_REASONS, type KeepReason } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import type { Db } from '../sql/db.ts';
import { facets, type SessionRow, sessions } from '../sql/tables.ts';
import { type Agent, OTHER_AGENTS } from './baselines.ts';
import { isUnreadFacet } from './unread.ts';

/* Why sessions are kept. Verdicts, summaries, the query `kept:` and the Storage page all go by these expressions. */

function hasOddRating({ driver }: Db, routine: RoutineRating[]): SQL {
  const rated = sql`(${sessions.evidence} & ${HAS_UNREAD_RATING}) != 0`;
  if (routine.length === 0) return rated;
  const ordinary = routine.map(({ field, low, high, ordinary: values }) => {
    const middling = sql`coalesce(${facets.number} > ${low} and ${facets.number} < ${high}, false)`;
    return sql`not (${facets.field} = ${field} and (${middling} or ${driver.among(facets.value, values)}))`;
  });
  const odd = and(eq(facets.sessionKey, sessions.key), isUnreadFacet(facets.field), ...ordinary);
  return sql`(${rated} and exists (select 1 from ${facets} where ${odd}))`;
}

/** The reasons that depend on other sessions and on flags. A verdict fixes them. */
const CIRCUMSTANCES: Partial<Record<KeepReason, (baseline: Baseline, context: Context) => SQL>> = {
  feedback: ({ routineRatings }, { db }) => hasOddRating(db, routineRatings),
  slow: ({ slowFromMs }) => sql`${sessions.latencyMs} >= ${slowFromMs}`,
  sample: (_, { policy }) => sql`${sessions.draw} < ${policy.sampleRate}`,
  warmup: ({ warmingUp }) => (warmingUp ? sql`true` : sql`false`),
  unfinished: ({ mostlyIncomplete }) =>
    inArray(sessions.outcome, mostlyIncomplete ? ['paused'] : ['paused', 'incomplete']),
};

const ALL_REASONS = reasonBits(KEEP_REASONS);

const literal = (bits: number) => sql.raw(String(bits));
const bitIf = (test: SQL, reason: KeepReason) =>
  sql`(case when ${test} then ${literal(reasonBits([reason]))} else 0 end)`;

interface Scope {
  /** Only these agents' held sessions get the right answer. By default all do. */
  agents?: Agent[];
  reasons?: readonly KeepReason[];
  forVerdict?: boolean;
  /** The test of the project's own queries. */
  wanted: SQL;
}

async function circumstanceBits(
  context: Context,
  project: string,
  { agents, reasons = KEEP_REASONS, forVerdict }: Scope,
) {
  const rules = reasons.flatMap((reason) => (CIRCUMSTANCES[reason] ? { reason, test: CIRCUMSTANCES[reason] } : []));
  if (rules.length === 0 || agents?.length === 0) return sql`0`;
  const baselines = await context.baselines.ofProject(context.db, project, { forVerdict });
  const bitsFor = async (agent: Agent | typeof OTHER_AGENTS) => {
    const baseline = await baselines.of(agent);
    return sql.join(
      rules.map(({ reason, test }) => bitIf(test(baseline, context), reason)),
      sql` | `,
    );
  };
  const measured = (agents ?? [...baselines.agents.keys()]).filter((agent) => baselines.agents.has(agent));
  const hasOthers = agents ? measured.length < agents.length : baselines.hasOthers;
  const otherwise = hasOthers ? await bitsFor(OTHER_AGENTS) : sql`0`;
  const cases: SQL[] = [];
  for (const agent of measured)
    cases.push(sql`when ${sessions.agent} is not distinct from ${agent} then ${await bitsFor(agent)}`);
  return cases.length > 0 ? sql`(case ${sql.join(cases, sql` `)} else ${otherwise} end)` : sql`(${otherwise})`;
}

/** A session's reasons to be kept, as bits: as things stand while it is held, else as its verdict found. */
export async function keepBits(context: Context, project: string, scope: Scope): Promise<SQL<number>> {
  const { tier, pinned, imported, evidence, verdict } = sessions;
  const own = sql`(${evidence} & ${literal(ALL_REASONS)}) | ${bitIf(sql`${imported}`, 'import')}`;
  return sql`(${bitIf(sql`${pinned}`, 'pinned')} | case ${tier}
    when 'held' then ${own} | ${bitIf(scope.wanted, 'query')} | ${await circumstanceBits(context, project, scope)}
    when 'dropped' then 0
    else ${own} | ${verdict} end)`;
}

/** `keepBits` of a session that has had its verdict, for rollups, which count rows in memory. Null while it is held. */
export function settledKeepBits({ tier, pinned, imported, evidence, verdict }: Omit<SessionRow, 'key'>): number | null {
  if (tier === 'held') return null;
  const found = (evidence & ALL_REASONS) | (imported ? reasonBits(['import']) : 0) | verdict;
  return (pinned ? reasonBits(['pinned']) : 0) | (tier === 'dropped' ? 0 : found);
}

/** The part of a held session's `keepBits` that its verdict fixes. Feedback that is withdrawn later is not in it. */
export function verdictOf(row: SessionRow, bits: number): number {
  return (
    bits & ~row.evidence & reasonBits(KEEP_REASONS.filter((reason) => reason === 'query' || reason in CIRCUMSTANCES))
  );
}
