import { isDeepStrictEqual } from 'node:util';
import type { Judge } from '../../lib/api/settings.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { spentToday } from '../../lib/jobs.ts';
import type { JudgeStatus } from '../../lib/judges/api.ts';
import { isFrom, queriesOf } from '../../lib/judges/source.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { boundTerm } from '../../lib/query/write.ts';
import { excerpt } from '../../lib/text.ts';
import type { Services } from '../services.ts';
import { blockedUnder, JUDGING, judgeJob, settingsHash } from './job.ts';

const ERRORS_SHOWN = 20;

export async function judgeStatus(services: Services, project: string, judge: Judge): Promise<JudgeStatus> {
  const { store, now } = services;
  const { run, spending, state } = await judgeJob(services, project, judge.name).row.read();
  const { prices } = await store.projects.getSettings(project);
  const count = async (query: string) => (await store.reports.stats(project, parseQuery(query))).sessions;
  const queries = queriesOf(judge);
  const errors = state.errors.filter(({ source }) => isFrom(judge, source));
  // A run that ended under another rubric, model or pass score says nothing of the judge as it is now.
  const isCurrent = run && (run.state === 'running' || (run.request.failing ?? queries.failing) === queries.failing);
  return {
    judge,
    scored: await count(queries.scored),
    failing: await count(queries.failing),
    queries,
    run: isCurrent ? { ...run.progress, state: run.state, problem: run.problem, spentUsd: run.spentUsd } : null,
    spentTodayUsd: spentToday(spending, now()),
    watchProblem: blockedUnder(state, settingsHash(judge, prices))?.message ?? null,
    errorCount: errors.length,
    errors: errors.slice(0, ERRORS_SHOWN).map(({ source, recursUnder, ...error }) => error),
  };
}

export async function listJudges(services: Services, project: string): Promise<JudgeStatus[]> {
  const { judges } = await services.store.projects.getSettings(project);
  return Promise.all(judges.map((judge) => judgeStatus(services, project, judge)));
}

export async function findJudge({ store }: Services, project: string, name: string): Promise<Judge> {
  const judge = (await store.projects.getSettings(project)).judges.find((known) => known.name === name);
  if (judge) return judge;
  const message = `There is no judge "${excerpt(name, 60)}". "turnreel judge list" shows those there are.`;
  throw new TurnreelError('not_found', message);
}

/** Adds the judge, or replaces the one of its name. */
export async function putJudge(services: Services, project: string, judge: Judge): Promise<JudgeStatus> {
  const { store } = services;
  if (judge.watch !== null) parseQuery(judge.watch);
  const old = await store.judges.putJudge(project, judge);
  if (old && !isDeepStrictEqual(old, judge)) await judgeJob(services, project, judge.name).cancel();
  // The store rereads every session in the background. The judge's own must show the new pass score at once.
  if (old?.passScore !== judge.passScore)
    await store.editor.reindex(project, { query: parseQuery(boundTerm('judge', '>=', 0, judge.name)) });
  return judgeStatus(services, project, judge);
}

/** Keeps the day's spending, so that removing a judge and adding it again does not lift its cap. */
export async function removeJudge(services: Services, project: string, name: string): Promise<void> {
  await findJudge(services, project, name);
  await services.store.judges.removeJudge(project, name);
  await judgeJob(services, project, name).cancel((row) =>
    Object.assign(row, { run: null, state: JUDGING.initialState }),
  );
}
