import type { FailingScore } from '../api/settings.ts';
import { asNumber, type Json } from '../json/values.ts';
import { CAUSE, type Reading } from '../vocabulary.ts';

export interface Rating {
  name?: string;
  value: Json;
  /** The sender says that 1 is yes and 0 is no. */
  isBoolean?: boolean;
}

const words = (list: string) => new Set(list.split(/\s+/));

/** These answer the question that the name asks, so `toxic: yes` is bad. */
const YES = words('true yes y');
const NO = words('false no n');
const PRAISE = words(`up thumbsup thumbup upvote upvoted like liked love good great excellent positive pass passed ok
  success successful correct accurate right helpful useful relevant factual faithful grounded valid safe satisfied
  accept accepted approve approved resolved + 👍 ✅ ✔ ✓ ❤ 😀 😃 😊 🙂 😍`);
const BLAME = words(`down thumbsdown thumbdown downvote downvoted dislike disliked hate bad poor terrible awful negative
  fail failed failure error incorrect inaccurate wrong unhelpful useless irrelevant hallucinated hallucination
  unfaithful ungrounded invalid unsafe toxic harmful unsatisfied dissatisfied reject rejected unresolved
  - 👎 ❌ ✖ ✗ ✘ 😞 😠 😡 🙁 ☹`);

/** Word stems in the names of scores for which more is worse. */
const MORE_IS_WORSE = new RegExp(
  `^(?:${[
    'toxic|hallucinat|harm(?:s|ful\\w*)?$|bias|hate|violen|offensive|profan|abus|harass|malic|misogyn|crimina|controvers',
    'insensitiv|unsafe|nsfw|pii$|leak|jailbr|injection|risk|threat|violation|flagged|refus|contradict|frustrat|complain',
    'escalat|errors?$|fail|wrong|incorrect|irrelevan|unhelpful|defect|latency|duration|cost|distance|loss$|perplexity',
  ].join('|')})`,
);
const NEGATES = words('no non not anti free without');
const VOTES = words('thumb thumbs vote');

const wordsOfName = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

function moreIsWorse(name = ''): boolean {
  const parts = wordsOfName(name);
  const isDownVote = parts.some((part, i) => part === 'down' && VOTES.has(parts[i - 1] ?? ''));
  const namesAFault = isDownVote || parts.some((part) => MORE_IS_WORSE.test(part) || BLAME.has(part));
  const namesAMerit = parts.some((part) => PRAISE.has(part));
  return parts.some((part) => NEGATES.has(part)) ? namesAMerit && !namesAFault : namesAFault;
}

/** Lower case, without separators, skin tones or emoji variants: "Thumbs-Down" and ":thumbs_down:" read alike. */
function spelling(value: Json): string {
  const text = String(value).trim().toLowerCase();
  return text.length > 1 ? text.replace(/[\s_:.!-]|\p{Emoji_Modifier}|\ufe0f/gu, '') : text;
}

function readWord(word: string): Reading {
  if (BLAME.has(word)) return 'negative';
  if (PRAISE.has(word)) return 'positive';
  const negated = /^no[tn]/.test(word) ? word.slice(3) : '';
  if (PRAISE.has(negated)) return 'negative';
  return BLAME.has(negated) ? 'positive' : 'unread';
}

/** Undefined where the scale says nothing about this kind of value. */
function readOnScale(value: Json, { below, above, values }: FailingScore): Reading | undefined {
  const number = asNumber(value);
  if (values?.some((failing) => spelling(failing) === spelling(value))) return 'negative';
  if (number === undefined || (below === undefined && above === undefined)) return values && 'positive';
  return number < (below ?? number) || number > (above ?? number) ? 'negative' : 'positive';
}

/**
 * Whether a piece of feedback is bad or good, or null if it is no rating. Only what is certain is read: one star and a
 * pass are both 1, so a positive number stays unread until `scale` says where it fails.
 */
export function readRating({ name, value, isBoolean }: Rating, scale?: FailingScore): Reading | null {
  if (value === null || value === '' || name === CAUSE) return null;
  if (typeof value === 'object') return 'unread';
  const onScale = scale && readOnScale(value, scale);
  if (onScale) return onScale;

  const number = asNumber(value);
  const word = isBoolean && (number === 0 || number === 1) ? String(number === 1) : spelling(value);
  if (YES.has(word) || NO.has(word)) return YES.has(word) === moreIsWorse(name) ? 'negative' : 'positive';
  if (number !== undefined) return number <= 0 && !moreIsWorse(name) ? 'negative' : 'unread';
  const reading = readWord(word);
  return reading === 'unread' && /^(note|label|comment|tag)s?$/i.test(name ?? '') ? null : reading;
}
