import { createHash } from 'node:crypto';
import type { Store } from '../../db/store.ts';
import type { JudgeRun } from '../../lib/api/judges.ts';
import type { Judge } from '../../lib/api/settings.ts';
import { emptyLedger, type Ledger } from '../../lib/judging/ledger.ts';
import { isoTime } from '../../lib/units.ts';
import { SharedDocument } from '../jobs/documents.ts';

/** A judge's ledger, and what servers tell each other about its work. */
export interface Book extends Ledger {
  /** What any server needs to carry out `run`. */
  demand: { id: string; limit: number; again: boolean; begun: boolean } | null;
  /** When this rises, whoever is at work stops. */
  cancellations: number;
  /** What holds up watching, as long as the judge's settings stay the same. */
  hitch: { message: string; settings: string; until: number } | null;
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

export const settingsOf = (judge: Judge) => createHash('sha256').update(JSON.stringify(judge)).digest('base64');

export const hitchOf = ({ hitch }: Book, judge: Judge) => (hitch?.settings === settingsOf(judge) ? hitch : null);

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
