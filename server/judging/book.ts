import { createHash } from 'node:crypto';
import type { JudgeState } from '../../db/control/judges.ts';
import type { Store } from '../../db/store.ts';
import type { JudgeRun } from '../../lib/api/judges.ts';
import type { CustomPrice, Judge } from '../../lib/api/settings.ts';
import { queriesOf } from '../../lib/judging/source.ts';
import { isoTime } from '../../lib/units.ts';
import { SharedRow } from '../jobs/shared-row.ts';

/** A judge's ledger, and what servers tell each other about its work. */
export type Book = JudgeState;

export const bookOf = ({ judges }: Store, project: string, name: string) =>
  new SharedRow(
    () => judges.getJudgeState(project, name),
    (book) => judges.saveJudgeState(book),
  );

export function interrupt(
  { run }: Book,
  problem = 'The server stopped during this run. Run it again: what was scored is not paid for twice.',
): void {
  if (run?.state === 'running') Object.assign(run, { state: 'stopped', problem });
}

/** The run on demand that has not ended, whether or not a server is at work on it. */
export const openDemand = ({ run, demand }: Book) => (run?.state === 'running' && demand ? { ...demand, run } : null);

/** Prices count, since they hold the model's rates and its context window. */
export const settingsOf = (judge: Judge, prices: CustomPrice[]) =>
  createHash('sha256')
    .update(JSON.stringify([judge, prices]))
    .digest('base64');

export const hitchOf = ({ hitch }: Book, settings: string) => (hitch?.settings === settings ? hitch : null);

/** The latest run, unless it ended under another rubric, model or pass score. */
export function runOf({ run, demand }: Book, judge: Judge): JudgeRun | null {
  const isOutdated = demand?.failing !== undefined && demand.failing !== queriesOf(judge).failing;
  return isOutdated && run?.state !== 'running' ? null : run;
}

export function newRun(
  query: string,
  { sessions, more }: { sessions: unknown[]; more: boolean },
  now: number,
): JudgeRun {
  return {
    state: 'running',
    problem: null,
    query,
    startedAt: isoTime(now),
    total: sessions.length,
    more,
    scored: 0,
    failing: 0,
    unchanged: 0,
    noContent: 0,
    errors: 0,
    spentUsd: 0,
  };
}
