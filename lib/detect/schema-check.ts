import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import { LRUCache } from 'lru-cache';
import { isObject, type Json, type JsonObject } from '../json/values.ts';
import { onFirstUse } from '../on-first-use.ts';
import { holdsMark } from '../redaction/mark.ts';

const draft7 = onFirstUse<typeof import('ajv')>('ajv');
const draft2020 = onFirstUse<typeof import('ajv/dist/2020.js')>('ajv/dist/2020.js');
const re2 = onFirstUse<typeof import('re2js')>('re2js');

/* Schemas come from senders, so none may make checking slow: their size is bounded, and patterns run in linear time. */
const MAX_SCHEMA_LENGTH = 50_000;
const MAX_REFERENCES = 40;
const MAX_REMEMBERED = 500;
const MAX_VALUE_DEPTH = 12;
const MAX_ITEMS = 1000;

/** A pattern that needs backtracking, such as one with a look-ahead, is taken to match. */
function linearPattern(pattern: string) {
  const { RE2JS } = re2();
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  } catch {
    return { test: () => true, toString: () => pattern };
  }
}

/** Gemini writes its types in capitals, and OpenAPI's `nullable` is an error to Ajv where no type stands beside it. */
function standardised(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(standardised);
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([key, value]) => {
    if (key === 'nullable' && typeof value === 'boolean' && !schema.type) return [];
    if (key === 'type' && typeof value === 'string') return [[key, value.toLowerCase()]];
    return [[key, key === 'const' || key === 'enum' ? value : standardised(value)]];
  });
  return Object.fromEntries(entries);
}

/** Recursive schemas take exponential time in a value's depth, and `uniqueItems` quadratic time in a list's length. */
function isModest(value: Json, levelsLeft = MAX_VALUE_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return true;
  const items = Object.values(value);
  return levelsLeft > 0 && items.length <= MAX_ITEMS && items.every((item) => isModest(item, levelsLeft - 1));
}

const OPTIONS: Options = {
  strict: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  logger: false,
  verbose: true,
  multipleOfPrecision: 6,
  code: { regExp: Object.assign(linearPattern, { code: 'linearPattern' }) },
};

function compile(schema: JsonObject, text: string): ValidateFunction | null {
  if (text.length > MAX_SCHEMA_LENGTH || text.split(/"\$(?:ref|dynamicRef|recursiveRef)"/).length > MAX_REFERENCES + 1)
    return null;
  const { $schema, $async, ...rules } = standardised(schema) as JsonObject;
  try {
    return new (text.includes('"prefixItems"') ? draft2020().Ajv2020 : draft7().Ajv)(OPTIONS).compile(rules);
  } catch {
    return null;
  }
}

const byText = new LRUCache<string, { validate: ValidateFunction | null }>({ max: MAX_REMEMBERED });
const byObject = new WeakMap<JsonObject, ValidateFunction | null>();

function validatorFor(schema: JsonObject): ValidateFunction | null {
  let validate = byObject.get(schema);
  if (validate !== undefined) return validate;
  const text = JSON.stringify(schema);
  ({ validate } = byText.get(text) ?? { validate: compile(schema, text) });
  byText.set(text, { validate });
  byObject.set(schema, validate);
  return validate;
}

const COMPARES_VALUES = new Set(['const', 'enum', 'uniqueItems', 'oneOf', 'not', 'contains']);

/** Turnreel itself stores long integers as strings, and replaces what it redacts. */
const wasChangedOnTheWayIn = ({ data, keyword, params }: ErrorObject) =>
  typeof data === 'string'
    ? /^-?\d{16,}$/.test(data) || holdsMark(data)
    : holdsMark(COMPARES_VALUES.has(keyword) ? (data as Json) : (params.additionalProperty ?? params.propertyName));

/** What is wrong with a value. Nothing, too, if the schema cannot be used. */
export function schemaViolation(schema: Json | undefined, value: Json): string | undefined {
  const validate = isObject(schema) && isModest(value) ? validatorFor(schema) : null;
  try {
    if (!validate || validate(value)) return undefined;
  } catch {
    // A schema that refers to itself without end.
    return undefined;
  }
  const error = validate.errors?.at(-1);
  if (!error || validate.errors?.some(wasChangedOnTheWayIn)) return undefined;
  const extra = error.params.additionalProperty ? ` (${error.params.additionalProperty})` : '';
  return `${error.instancePath.slice(1).replaceAll('/', '.') || 'they'} ${error.message}${extra}`;
}
