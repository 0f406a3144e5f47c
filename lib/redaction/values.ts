import { certaintyOf, type SecretName } from './names.ts';

/* Whether what stands under a secret's name is the secret, or only stands for it or tells of it. */

/** No placeholder or description is longer, and the patterns here need not be quick on what is. */
const LONGEST_JUDGED = 400;

export const AUTH_SCHEME = /^(?:Bearer|Basic|Token|Digest|Negotiate|NTLM|Api-?Key|Bot|OAuth|AWS4-[\w-]+)(?: +|$)/i;

const PLACEHOLDER = new RegExp(
  `^(?:${[
    /\[(?:redacted(?: \w+)?|not stored.*)\]/,
    // Templates: ${X}, $(cmd), {{ x }}, {x}, <your key>, %s, %X%.
    /[$#]\{.*|\$\(.*|\{\{.*|\{%.*|\{[\w.[\]'"()]*\}|<[a-z_ .-]*>|%[sdrv]|%\(\w+\)s|%\w+%|\$\d|\$[a-z_]+/,
    /[\W_]{0,3}|:?\*+|\(\?.*|\/\^.*|\[\w-\w.*\].*|x{3,}|.*(?:\.\.\.|…)|your[_ -].*/,
    /true|false|null|none|nil|undefined|yes|no|on|off|required|optional|include|omit|same-origin|inherit|write|read/,
    /str|string|bytes|int|integer|number|bool|boolean|object|any|unknown/,
    /[~^]\d+(?:\.[\dx]+)*|\d+(?:\.\d+){2,}|-?\d|-?\d*\.\d+(?:e-?\d+)?/,
  ]
    .map(({ source }) => source)
    .join('|')})$`,
  'i',
);
const VARIABLE_OR_PATH = /^\$[A-Z][A-Z\d_]*$|^(?:KEY|TOKEN|SECRET|PASSWORD)$|^[~.]{0,2}(?:\/[a-z_.][a-z\d_.-]*)+\/?$/;
const TEMPLATE = /\$\{\w.*\}|^\D*(?:%s(?![A-Za-z])|\{\d?\})(?:\D|\{\d\})*$/;
const MESSAGE = /\b(?:must|required|invalid|incorrect|cannot|should|enter|your|too (?:short|long)|used (?:to|for))\b/i;
const TECHNICAL_WORD =
  /^(?:sha|md|base|utf|oauth|argon|pbkdf|ed|x|rfc|aes|rsa|[hre]s|u?int|float|pkcs|ipv|https?|v)[-#]?\d{1,5}(?:$|[-_.]?[a-z]+$)/i;

const lettersOf = (text: string) => text.replace(/[ _.-]/g, '').toLowerCase();

/** One word with both letters and digits, as no word of a language has. */
export function looksRandom(value: string): boolean {
  return (
    value.length >= 6 && /\d/.test(value) && /[A-Za-z]/.test(value) && !/\s/.test(value) && !TECHNICAL_WORD.test(value)
  );
}

function standsForSecret(value: string, name: string): boolean {
  if (PLACEHOLDER.test(value) || VARIABLE_OR_PATH.test(value)) return true;
  // The working directory.
  if (/^pwd$/i.test(name) && /^(?:[/~]|[A-Z]:\\)/.test(value)) return true;
  if (TEMPLATE.test(value) || /^_?[A-Z][A-Za-z]*(?:Private|Secret)Key$/.test(value)) return true;
  if (value.includes(' ') && MESSAGE.test(value)) return true;
  // A constant or a label that spells its own name, or the name of a variable to read.
  if (lettersOf(value) === lettersOf(name)) return true;
  return /^[A-Z]+(?:_[A-Z]+)+$/.test(value) && certaintyOf(value) !== undefined;
}

export function isSecret(sent: string, { name, certainty }: SecretName): boolean {
  const value = sent.slice(0, LONGEST_JUDGED).trim().replace(AUTH_SCHEME, '');
  if (sent.length <= LONGEST_JUDGED && standsForSecret(value, name)) return false;
  if (certainty === 'certain') return true;
  if (/^#[\da-fA-F]{6}$|^\w+:\/\/|^\d{4}-\d\d-\d\d/.test(value)) return false;
  if (certainty === 'possible') return value.length >= 10 && looksRandom(value);
  if (looksRandom(value) || /^[\w.-]+=\S/.test(value)) return true;
  // DB_PASS and GITHUB_TOKEN are settings, and a plain word is as secret there as any.
  if (/^[A-Z\d_]+$/.test(name)) return value.length >= 6 && !/\s/.test(value);
  return value.length >= 12 && !/\s|^[A-Z]?[a-z]{1,15}$|^<.*>$/.test(value);
}

const SCHEMA_TYPE = /^(?:string|str|number|integer|boolean|object|array|null)$/i;
const SCHEMA_KEYWORD =
  /^(?:type|title|description|format|pattern|enum|const|default|examples?|nullable|required|optional|deprecated|(?:read|write)Only|(?:exclusiveM|m)(?:in|ax)\w*|items|uniqueItems|\w*[pP]roperties|propertyOrdering|(?:any|one|all)_?[Oo]f|not|content(?:Encoding|MediaType)|sensitive|\$\w+|x-.*)$/;

/** Whether an object describes a value, as in a tool's schema, and holds none. */
export function isSchema(fields: string[], type: unknown): boolean {
  if (type === 'apiKey' && fields.includes('in')) return !fields.includes('value');
  if (!fields.every((field) => SCHEMA_KEYWORD.test(field))) return false;
  if (typeof type === 'string') return SCHEMA_TYPE.test(type);
  return fields.some((field) => /^(?:type|description|\$ref|(?:any|one|all)_?of)$/i.test(field));
}

/** With only a space or a comma between them, a value must show that it is no word of a sentence and no other name. */
export function isSecretAfter(item: string, secret: SecretName): boolean {
  if (item.startsWith('-') || !isSecret(item, secret)) return false;
  if (secret.name.startsWith('-') || AUTH_SCHEME.test(item)) return true;
  const isName = certaintyOf(item) !== undefined && !/\d\d/.test(item);
  const isVariable = /^[A-Z\d]+_[A-Z\d_]+$/.test(secret.name) && /^[^\sA-Z]*[-!@#*][^\s]*$/.test(item);
  return !isName && (isVariable || looksRandom(item) || /^[\w.-]+=\S/.test(item));
}

/** A list may be one of fields, as `["password", "address2"]` is. */
export const isSecretInList = (item: string, secret: SecretName) =>
  (secret.name.startsWith('-') || !/^[a-z][A-Za-z_]*\d$/.test(item)) && isSecretAfter(item, secret);
