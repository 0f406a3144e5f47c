import { isDeepStrictEqual } from 'node:util';
import { and, eq } from 'drizzle-orm';
import { Redactor } from '../../lib/redaction/redactor.ts';
import type { RedactionKind } from '../../lib/redaction/rules.ts';
import { type Context, inTransaction } from '../context.ts';
import { type Db, select, update } from '../sql/db.ts';
import { judgeStates, reviews, type SessionRow } from '../sql/tables.ts';
import type { StoredReview } from './patterns.ts';

const WITHDRAWN = 'Text that the model read has been redacted, so its patterns were withdrawn. Review again.';
const FAILED = 'The review failed. Its error was withdrawn, because text that the model read has been redacted.';
const STOPPED = 'The review was stopped, because sessions were redacted. Start it again.';

/** Whether what a model wrote after reading these sessions may hold redacted text. */
type MayQuote = (sessionIds: string[], texts: string[]) => boolean;

async function withdrawReview(db: Db, project: string, mayQuote: MayQuote, anyRedacted: boolean): Promise<void> {
  const own = eq(reviews.project, project);
  const [stored] = await db.lock('wait', select().from(reviews).where(own));
  if (!stored) return;
  const { review, sent, sentInVain, error, running, version } = stored;
  const changes: Partial<StoredReview> = {};
  if (mayQuote(sentInVain, [error ?? ''])) Object.assign(changes, { error: FAILED, sentInVain: [] });
  const written =
    review?.patterns.flatMap(({ title, explanation, suggestion }) => [title, explanation, suggestion]) ?? [];
  if (review && mayQuote(sent, [...written, ...review.notices]))
    Object.assign(changes, { review: { ...review, patterns: [], notices: [WITHDRAWN] }, sent: [] });
  // What a running review has read is not stored yet.
  if (running && anyRedacted) Object.assign(changes, { running: null, error: STOPPED });
  if (Object.keys(changes).length > 0)
    await db.run(
      update(reviews)
        .set({ ...changes, version: version + 1 })
        .where(own),
    );
}

async function withdrawJudgeErrors(db: Db, project: string, mayQuote: MayQuote): Promise<void> {
  const ofProject = eq(judgeStates.project, project);
  for (const state of await db.lock('wait', select().from(judgeStates).where(ofProject))) {
    const errors = state.errors.filter(({ sessionId, message }) => !mayQuote([sessionId], [message]));
    if (errors.length === state.errors.length) continue;
    // A server that is at work must read the list anew, or it would store its own copy again.
    const changes = { errors, cancellations: state.cancellations + 1, version: state.version + 1 };
    await db.run(
      update(judgeStates)
        .set(changes)
        .where(and(ofProject, eq(judgeStates.judge, state.judge))),
    );
  }
}

/**
 * Removes what models wrote about sessions that have just been redacted. It also removes what plainly holds such text,
 * since the session that it came from may have been sampled out.
 */
export function withdrawQuotes(
  context: Context,
  project: string,
  redacted: SessionRow[],
  kinds: readonly RedactionKind[],
): Promise<void> {
  const ids = new Set(redacted.flatMap(({ id, details }) => [id, ...details.traceIds]));
  const redactor = new Redactor(kinds);
  const mayQuote: MayQuote = (sessionIds, texts) => {
    const event = { type: 'feedback', id: '', value: texts } as const;
    return sessionIds.some((id) => ids.has(id)) || !isDeepStrictEqual(redactor.event(event, ''), event);
  };
  return inTransaction(context, async ({ db }) => {
    await db.dialect.claim(db, [`quotes of ${project}`]);
    await withdrawReview(db, project, mayQuote, ids.size > 0);
    await withdrawJudgeErrors(db, project, mayQuote);
  });
}
