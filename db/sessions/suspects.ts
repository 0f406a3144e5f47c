import { and, desc, eq, inArray, sql } from 'drizzle-orm';
import type { Suspect } from '../../lib/api/session.ts';
import { distinct, groupBy } from '../../lib/collections.ts';
import type { SuspectAgreement } from '../../lib/suspects/api.ts';
import { ranked } from '../../lib/suspects/index.ts';
import { strayChange } from '../../lib/suspects/writes.ts';
import { CAUSE } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { select } from '../sql/db.ts';
import { facets, type SessionRow, sessions } from '../sql/tables.ts';

const MAX_PASSING_TRIALS = 5000;
const MAX_MARKED = 2000;

const taskOf = ({ project, experiment, taskId }: Pick<SessionRow, 'project' | 'experiment' | 'taskId'>) =>
  JSON.stringify([project, experiment, taskId]);

/** Gives all suspects of these rows: those that each has stored, and the one that its task's passing trials show. */
export async function suspectsOf({ db }: Context, rows: SessionRow[]): Promise<(row: SessionRow) => Suspect[]> {
  const trials = rows.filter(({ failed, details }) => failed && details.writes?.length);
  const { project, experiment, taskId, outcome, failed, details } = sessions;
  const { unindexed, among } = db.driver;
  const ofTasks = and(
    among(project, distinct(trials.map((row) => row.project))),
    among(taskId, distinct(trials.map((row) => row.taskId ?? undefined))),
    sql`${unindexed(outcome)} = 'success'`,
    sql`${unindexed(failed)} = false`,
  );
  const passed = select({ project, experiment, taskId, details }).from(sessions).where(ofTasks);
  const passing = groupBy(trials.length > 0 ? await db.all(passed.limit(MAX_PASSING_TRIALS)) : [], taskOf);
  return (row) => {
    if (!row.failed) return [];
    const others = passing.get(taskOf(row))?.map((trial) => trial.details.writes ?? []) ?? [];
    const stray = strayChange(row.details.writes ?? [], others, row.agent);
    return [...(row.details.suspects ?? []), ...(stray ? [stray] : [])];
  };
}

/** How often the rules, left to themselves, point at the turn that a person marked. */
export async function suspectAgreement(context: Context, project: string): Promise<SuspectAgreement> {
  const { db } = context;
  const marked = select({ key: facets.sessionKey })
    .from(facets)
    .where(and(eq(facets.project, project), db.driver.same(facets.field, `score.${CAUSE}`)));
  const rows = await db.all(
    select().from(sessions).where(inArray(sessions.key, marked)).orderBy(desc(sessions.key)).limit(MAX_MARKED),
  );
  const places = rows.map(await suspectsOf(context, rows)).flatMap((all) => {
    const marks = all.flatMap(({ rule, turn }) => (rule === 'marked' ? turn : []));
    const guesses = ranked(all.filter(({ rule }) => rule !== 'marked'));
    return marks.length > 0 ? guesses.findIndex(({ turn }) => marks.includes(turn)) : [];
  });
  return {
    marked: places.length,
    first: places.filter((place) => place === 0).length,
    amongThree: places.filter((place) => place >= 0).length,
  };
}
