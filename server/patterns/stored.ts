import { z } from 'zod';
import type { Store } from '../../db/store.ts';
import { Review, ReviewState } from '../../lib/api/patterns.ts';
import { SharedDocument } from '../jobs/documents.ts';
import { deletedAmong } from '../read-sessions.ts';

const WITHDRAWN = 'A session that the model read has been deleted, so its patterns were withdrawn. Review again.';
const FAILED = 'The review failed. Its error was withdrawn, because a session that the model read has been deleted.';

const StoredReview = z.object({
  attemptedAt: z.number().nullable().catch(null),
  error: z.string().nullable().catch(null),
  /** The error is a bad key, no credit or the like, which costs nothing to meet again. */
  refused: z.boolean().catch(false),
  running: z.object({ id: z.string(), progress: ReviewState.shape.running.unwrap() }).nullable().catch(null),
  review: Review.nullable().catch(null),
  /** The sessions that the model was sent. Older versions did not store them. */
  sent: z.array(z.string()).optional(),
  /** The same for the attempt that failed, whose error may quote the model's reply. */
  sentInVain: z.array(z.string()).catch([]),
});
export type StoredReview = z.infer<typeof StoredReview>;

export const reviewDocument = (store: Store, project: string) =>
  new SharedDocument(store, project, 'pattern-review', (stored) => StoredReview.parse(stored ?? {}));

/** Any of the model's words may quote any session that it read, cited or not, so all of them go with one. */
export async function withoutDeleted(store: Store, project: string, stored: StoredReview): Promise<StoredReview> {
  const { review, sent = review?.patterns.flatMap(({ sessionIds }) => sessionIds) ?? [] } = stored;
  const deleted = await deletedAmong(store, project, [...sent, ...stored.sentInVain]);
  if (deleted.size === 0) return stored;
  const isDeleted = (id: string) => deleted.has(id);
  return reviewDocument(store, project).change((latest) => {
    if (latest.sentInVain.some(isDeleted)) Object.assign(latest, { error: FAILED, sentInVain: [] });
    if (review && latest.review?.finishedAt === review.finishedAt && sent.some(isDeleted))
      Object.assign(latest, { review: { ...review, patterns: [], notices: [WITHDRAWN] }, sent: [] });
  });
}
