import type { SessionTurn } from '../model/session.ts';
import type { Scanner } from '../scan.ts';
import { type Detector, gather, type Sighting } from './detector.ts';

const TOKEN_LIMIT = /^(?:length|max[_-]?(?:output[_-]?)?tokens|model[_-]length|model_context_window_exceeded)$/i;
const CONTENT_FILTER = /^(?:content[_-]filter(?:ed)?|safety|recitation|blocklist|prohibited_content|spii|refusal)$/i;

/** What stopped a reply before the model had finished it, if anything did. */
export function cutOffBy(finishReason: string | null | undefined): 'token_limit' | 'content_filter' | undefined {
  if (!finishReason) return undefined;
  return TOKEN_LIMIT.test(finishReason)
    ? 'token_limit'
    : CONTENT_FILTER.test(finishReason)
      ? 'content_filter'
      : undefined;
}

const MESSAGES = {
  token_limit: 'The reply was cut off by the token limit',
  content_filter: 'The reply was cut off by a content filter',
};

const cutOffReplies: Scanner<SessionTurn, Sighting> = (found) => (turn) => {
  const rule = cutOffBy(turn.modelCall?.finishReason);
  // A call that allows one token is a probe or a classifier, and is meant to stop there.
  if (rule && turn.modelCall?.usage?.output !== 1)
    found.push({ subject: rule, rule, message: MESSAGES[rule], turns: [turn] });
};

export const detectCutOffs: Detector = ({ turns }, resume) => gather('cut_off', resume(cutOffReplies, turns));
