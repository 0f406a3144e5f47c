import { createHash } from 'node:crypto';
import type { Store } from '../../db/store.ts';
import type { JudgeRun } from '../../lib/api/judges.ts';
import type { CustomPrice, Judge } from '../../lib/api/settings.ts';
import { emptyLedger, type Ledger } from '../../lib/judging/ledger.ts';
import { queriesOf } from '../../lib/judging/source.ts';
import { isoTime } from '../../lib/units.ts';
import { SharedDocument } from '../jobs/documents.ts';

/** A judge's ledger, and what servers tell each other about its work. */
export interface Book extends Ledger {
  /** What any server needs to carry out `run`. `failing` is the query that the run's count of failures goes by. */
  demand: { id: string; limit: number; again: boolean; begun: boolean; failing?: string } | null;
  /** When this rises, whoever is at work stops. */
  cancellations: number;
  /** What holds up watching, as long as the settings stay the same. */
  hitch: { message: string; settings: string; since?: number; until: number } | null;
}

export function bookOf(store: Store, project: string, name: string): SharedDocument<Book> {
  return new SharedDocument(store, project, `judge ${name}`, (stored) => {
    const book: Book = { ...emptyLedger(), demand: null, cancellations: 0, hitch: null, ...(stored as object | null) };
    // Older versions stored no demand.
    if (!book.demand) interrupt(book);
    return book;
  });
}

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
