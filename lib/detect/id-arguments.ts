import { concatMap } from '../collections.ts';
import { isObject, type Json } from '../json/values.ts';
import { holdsMark } from '../redaction/mark.ts';
import { nameWords } from './detector.ts';

export interface Reference {
  type: 'id' | 'path';
  name: string;
  value: string;
}

const MAX_REFERENCE_LENGTH = 300;

const ID_NAME = /(^| )(ids?|uuids?|guids?)$/;
/** Arguments whose values the model is meant to make up, so they are never reported. */
const FRESH_NAME = /\b(new|idempotency|correlation|nonce)\b/;
/** Ids that an API or the world defines, which need no introduction. */
const WELL_KNOWN = /^(me|self|primary|default|current|latest|all|any|auto|root|main|none|null|[01])$/i;
const WELL_KNOWN_NAME = /\b(timezone|zone|locale|language|lang|currency|country|region|model)\b/;
const PATH_NAME = /(^| )(paths?|files?|filepath|filename|file name|dir|directory|folder)$/;
const MAY_NAME_PATH = /path|file|dir|folder/i;
const PROSE_NAME =
  /\b(q|query|search|keywords?|text|content|body|message|thought|summary|description|title|subject|command|^code|color|date|pattern|expression|string|password|model|algorithm|encoding|format|version)$/;

const ID_SHAPES = [
  /^[a-z]{2,6}_(?=.*\d)(?=.*[A-Z])[A-Za-z0-9]{10,}$/,
  /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i,
  /^(?=.*\d)(?=.*[a-f])[0-9a-f]{16,}$/i,
  /^(?!sha|iso|rfc|utf|aes|rsa|int|float|http|cve|win)#?[a-z]+([_-][a-z]+)*[_#-]?\d{3,}$/i,
  /^(?!SHA|ISO|RFC|UTF|AES|RSA|BASE|\d{4}[QHW]\d|FY\d)(?=.*\d)(?=.*[A-Z])[A-Z0-9]{6,}$/,
];

function referenceOf(name: string, value: string): Reference | undefined {
  if (value.trim() === '' || value.length > MAX_REFERENCE_LENGTH || holdsMark(value)) return undefined;
  // Prose is no id, and most arguments are prose.
  if (/\s/.test(value) && !MAY_NAME_PATH.test(name)) return undefined;
  const words = nameWords(name).trim();
  if (FRESH_NAME.test(words) || WELL_KNOWN_NAME.test(words)) return undefined;
  if (PATH_NAME.test(words))
    return /\w/.test(value) && !/[*?\n]/.test(value) ? { type: 'path', name, value } : undefined;
  if (/\s/.test(value)) return undefined;
  const isId = ID_NAME.test(words)
    ? !WELL_KNOWN.test(value)
    : !PROSE_NAME.test(words) && ID_SHAPES.some((shape) => shape.test(value));
  return isId ? { type: 'id', name, value } : undefined;
}

/** The arguments that are an id or a path, by their name or their shape. */
export function referencesIn(value: Json | undefined, name = ''): Reference[] {
  if (Array.isArray(value)) return concatMap(value, (item) => referencesIn(item, name));
  if (isObject(value)) return concatMap(Object.keys(value), (key) => referencesIn(value[key], key));
  const isCandidate = typeof value === 'string' || (typeof value === 'number' && /id$/i.test(name));
  const reference = isCandidate ? referenceOf(name, String(value)) : undefined;
  return reference ? [reference] : [];
}
