import type { Summary } from './api/session.ts';

/** What is known of a session in every tier, so that analyses built on it are not biased by sampling. */
export interface Traits extends Summary {
  /** In order. `error` is the start of its message. */
  calls: { turn: number; name: string; error: string | null }[];
  /** By dotted key; a list gives several values. */
  metadata: Record<string, string[]>;
  scores: Record<string, string[]>;
  negativeFeedback: boolean;
  /** The id of its set-up. */
  setup: string | null;
}
