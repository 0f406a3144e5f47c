import type { Review } from './api.ts';

export interface ReviewRequest {
  q: string;
  model: string;
  maxUsd: number;
  maxOutputTokens?: number;
}

/** In sessions. */
export interface ReviewProgress {
  reviewed: number;
  total: number;
}

/** What a project's review job remembers: the latest review, and the latest attempt at one. */
export interface StoredReview {
  attemptedAt: number | null;
  /** Why the latest attempt gave no review. */
  error: string | null;
  /** The error is a bad key, no credit or the like, which costs nothing to meet again. */
  refused: boolean;
  review: Review | null;
  /** The sessions that the model was sent for `review`. */
  sent: string[];
  /** The same for the attempt that failed, whose error may quote the model's reply. */
  sentInVain: string[];
}
