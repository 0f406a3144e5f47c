import { eq } from 'drizzle-orm';
import { addSpending, emptyLedger, spentToday } from '../../lib/judging/ledger.ts';
import { type Context, inTransaction } from '../context.ts';
import { conflictOn, insertInto, select } from '../sql/db.ts';
import { embeddingSpending, reviews } from '../sql/tables.ts';

export type StoredReview = typeof reviews.$inferSelect;

export interface PatternStore {
  getReview(project: string): Promise<StoredReview>;
  /** False, with nothing stored, if the review has changed since it was read. */
  saveReview(review: StoredReview): Promise<boolean>;
  /** Adds to the spending of the day of `at`. False, with nothing added, if that would pass `maxUsd`. */
  spendOnEmbeddings(project: string, cost: { usd: number; maxUsd: number; at: number }): Promise<boolean>;
}

const NO_REVIEW = { version: 0, attemptedAt: null, error: null, refused: false, running: null, review: null };

export function openPatterns(context: Context): PatternStore {
  const { db } = context;
  return {
    async getReview(project) {
      const stored = await db.first(select().from(reviews).where(eq(reviews.project, project)));
      return stored ?? { project, ...NO_REVIEW, sent: [], sentInVain: [] };
    },

    async saveReview(review) {
      const next = { ...review, version: review.version + 1 };
      const save = insertInto(reviews)
        .values(next)
        .onConflictDoUpdate({
          target: conflictOn(reviews.project),
          set: next,
          setWhere: eq(reviews.version, review.version),
        });
      return (await db.all(save.returning({ version: reviews.version }))).length > 0;
    },

    spendOnEmbeddings: (project, { usd, maxUsd, at }) =>
      inTransaction(context, async ({ db }) => {
        await db.dialect.claim(db, [`embeddings of ${project}`]);
        const stored = await db.first(select().from(embeddingSpending).where(eq(embeddingSpending.project, project)));
        const ledger = { spending: stored ?? emptyLedger().spending };
        if (spentToday(ledger, at) + usd > maxUsd) return false;
        addSpending(ledger, usd, at);
        const set = ledger.spending;
        await db.run(
          insertInto(embeddingSpending)
            .values({ project, ...set })
            .onConflictDoUpdate({ target: conflictOn(embeddingSpending.project), set }),
        );
        return true;
      }),
  };
}
