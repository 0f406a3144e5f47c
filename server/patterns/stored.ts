import type { StoredReview } from '../../db/control/patterns.ts';
import type { Store } from '../../db/store.ts';
import { SharedRow } from '../jobs/shared-row.ts';
import { deletedAmong } from '../read-sessions.ts';

const WITHDRAWN = 'A session that the model read has been deleted, so its patterns were withdrawn. Review again.';
const FAILED = 'The review failed. Its error was withdrawn, because a session that the model read has been deleted.';

export const reviewRow = ({ patterns }: Store, project: string) =>
  new SharedRow(
    () => patterns.getReview(project),
    (review) => patterns.saveReview(review),
  );

/** Any of the model's words may quote any session that it read, cited or not, so all of them go with one. */
export async function withoutDeleted(store: Store, project: string, stored: StoredReview): Promise<StoredReview> {
  const { review, sent } = stored;
  const deleted = await deletedAmong(store, project, [...sent, ...stored.sentInVain]);
  if (deleted.size === 0) return stored;
  const isDeleted = (id: string) => deleted.has(id);
  return reviewRow(store, project).change((latest) => {
    if (latest.sentInVain.some(isDeleted)) Object.assign(latest, { error: FAILED, sentInVain: [] });
    if (review && latest.review?.finishedAt === review.finishedAt && sent.some(isDeleted))
      Object.assign(latest, { review: { ...review, patterns: [], notices: [WITHDRAWN] }, sent: [] });
  });
}
