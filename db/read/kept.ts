import { and, eq, inArray, or, type SQL, sql } from 'drizzle-orm';
import { type Baseline, reasonBits, WARMUP_SESSIONS } from '../../lib/sampling/verdict.ts';
import type { KeepReason } from '../../lib/vocabulary.ts';
import type { Condition } from '../sql/backend.ts';
import type { Context } from '../sql/context.ts';
import { selectDistinct } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';

/** `circumstancesOf` in SQL: the reasons that rest on how an agent's other sessions went. */
const AGAINST_BASELINE: Partial<Record<KeepReason, (baseline: Baseline) => SQL>> = {
  slow: ({ slowFromMs }) => sql`${sessions.latencyMs} >= ${slowFromMs}`,
  warmup: (baseline) => (baseline.sessions < WARMUP_SESSIONS ? sql`true` : sql`false`),
  unfinished: ({ mostlyIncomplete }) =>
    inArray(sessions.outcome, mostlyIncomplete ? ['paused'] : ['paused', 'incomplete']),
};

async function whileHeld(context: Context, project: string, reasons: readonly KeepReason[]): Promise<SQL> {
  const { db, baselines, policy } = context;
  const tests = reasons.flatMap((reason) => AGAINST_BASELINE[reason] ?? []);
  const cases: SQL[] = [];
  const held = and(eq(sessions.tier, 'held'), sql`${db.dialect.unindexed(sessions.project)} = ${project}`);
  const agents =
    tests.length > 0 ? await db.all(selectDistinct({ agent: sessions.agent }).from(sessions).where(held)) : [];
  for (const { agent } of agents) {
    const baseline = await baselines.of(db, { project, agent });
    cases.push(
      sql`when ${sessions.agent} is not distinct from ${agent} then ${or(...tests.map((test) => test(baseline)))}`,
    );
  }
  return (
    or(
      reasons.includes('sample') ? sql`${sessions.draw} < ${policy.sampleRate}` : undefined,
      cases.length > 0 ? sql`case ${sql.join(cases, sql` `)} end` : undefined,
    ) ?? sql`false`
  );
}

/** The sessions that are kept for any of these reasons. */
export async function keptFor(context: Context, project: string, reasons: readonly KeepReason[]): Promise<Condition> {
  const bits = reasonBits(reasons);
  const test = or(
    reasons.includes('pinned') ? eq(sessions.pinned, true) : undefined,
    reasons.includes('import') ? eq(sessions.imported, true) : undefined,
    sql`(${sessions.evidence} & ${bits}) != 0`,
    sql`case when ${sessions.tier} = 'held' then ${await whileHeld(context, project, reasons)} else (${sessions.verdict} & ${bits}) != 0 end`,
  );
  return { test: test ?? sql`false` };
}
