import { remembering } from './remember.ts';

/**
 * How surely a name stands for a secret, and so which of its values are redacted:
 * `certain` (password) all, `likely` (token) all but short or plain words, `possible` (STRIPE_KEY) only random ones.
 */
export type Certainty = 'certain' | 'likely' | 'possible';

export interface SecretName {
  name: string;
  certainty: Certainty;
}

/** Every secret's name has one of these in it. */
export const NAME_PART = /pass|pwd|_pw|secret|token|key|auth|cookie|credential/i;

export const MAX_NAME_LENGTH = 100;

const KEY_KINDS =
  'api|access|secret|private|signing|encryption|master|account|auth|license|subscription|admin|app|client';
const TOKEN_KINDS = 'api|access|refresh|auth|bearer|session|security|id|bot|private|secret|personal|jwt';
const SECRET = `pass ?(?:word|wd|phrase|code)|secret|credential|authorization|(?:${KEY_KINDS}) ?key|(?:${TOKEN_KINDS}) ?token`;
/** What may follow a secret's name and leave it one. */
const VARIANT =
  '(?: (?:\\d+|base|b|value|string|text|data|plain|raw|hash|pem|json|prod|production|dev|staging|test|live|old|new|confirm|confirmation))*$';

const CERTAIN = new RegExp(`(?:${SECRET})s?${VARIANT}|\\b(?:db|smtp|mail|mysql|redis|admin|user|root) ?pass$|\\bpwd?$`);
const LIKELY = new RegExp(`(?:token|\\b(?:pass|auth|cookies?)|(?:require|store|key)pass)${VARIANT}`);
const WITHIN = new RegExp(`(?:${SECRET})s?\\b`);

/** Tokens and keys that are handles, parts of text or units of price. */
const NO_SECRET =
  /\b(?:page|paging|pagination|next|prev|continuation|cursor|sync|resume|cancel|cancellation|progress|idempotency|eos|bos|pad|unk|sep|cls|mask|stop|start|end|first|last|per|max|min|num|input|output|public|publishable|primary|foreign|sort|partition|cache|storage|object) ?(?:token|key)$|\bo auth$|^node modules |\bredacted secret\b/;
/** Names of something about a secret, or of something done with one. */
const ABOUT =
  /\b(?:id|name|user|username|email|type|kind|file|path|dir|url|uri|endpoint|host|arn|ref|env|var|header|field|label|hint|prompt|message|error|description|policy|pattern|regex|format|method|mode|algorithm|provider|scope|version|count|length|size|limit|prefix|at|time|date|expiry|expires|ttl|status)s?$/;
const ACTION =
  /^(?:is|has|no|use|uses|with|needs?|requires?|allow|show|hide|get|reset|forgot|change|check|verify|validate|invalid|missing|wrong|leaked|prior) /;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z])(?=[A-Z\d])|([A-Z])(?=[A-Z][a-z]|\d)/g, '$& ')
    .replace(/[^A-Za-z\d]+/g, ' ')
    .trim()
    .toLowerCase();

const certaintyOfEnding = remembering((ending): Certainty | undefined => {
  const words = wordsOf(ending);
  if (NO_SECRET.test(words)) return undefined;
  const isVariable = /^[A-Z\d]+_[A-Z\d_]+$/.test(ending);
  if (CERTAIN.test(words)) return ACTION.test(words) ? 'possible' : 'certain';
  if (LIKELY.test(words)) return ACTION.test(words) ? 'possible' : 'likely';
  if (ABOUT.test(words)) return undefined;
  return WITHIN.test(words) || (isVariable && /\bkey$|\btoken\b/.test(words)) ? 'possible' : undefined;
});

export function certaintyOf(name: string): Certainty | undefined {
  const ending = name.slice(-MAX_NAME_LENGTH);
  return NAME_PART.test(ending) ? certaintyOfEnding(ending) : undefined;
}

const isAbout = remembering((field) => ABOUT.test(wordsOf(field)));

/** For a text that could be anything, and is a name only if it is short and plain. */
export function secretNamed(name: unknown): SecretName | undefined {
  if (typeof name !== 'string' || name.length > MAX_NAME_LENGTH) return undefined;
  const certainty = certaintyOf(name);
  return certainty && /^(?:[^\s=]+ ){0,3}[^\s=]*[\w\]]$/.test(name) ? { name, certainty } : undefined;
}

/** What a name means for a field inside its value. Under `auth`, say, `user` is no secret. */
export function certaintyWithin(outer: Certainty | undefined, field: string): Certainty | undefined {
  return outer === 'certain' || (outer && !isAbout(field)) ? outer : undefined;
}

/** The two fields of a pair such as `{"name": "DB_PASSWORD", "value": "…"}`. */
export const PAIR_NAME = /^(?:parameter|option|env)?_?(?:name|key)$|^(?:header|field|variable)$/i;
export const PAIR_VALUE = /^(?:parameter|string)?_?value$/i;
