import fc from 'fast-check';
import { expect, test } from 'vitest';
import { awkwardJson, fuzzing, mutatedBytes, readOrRefuse } from '../test/fuzz.ts';
import { FIELD_NAMES, FIELDS, quoteValue } from './query/fields.ts';
import { parseGrouping } from './query/grouping.ts';
import { highlighterFor } from './query/highlight.ts';
import { parseQuery, textTerms } from './query/parse.ts';
import { decodeCursor, encodeCursor, parseSort } from './query/sort.ts';
import { isoTime, parseDuration, parseIsoTime, parseSize } from './units.ts';
import { SORT_FIELDS } from './vocabulary.ts';

const anyText = fc.string({ unit: 'binary' });
const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => all.join(''));
const quantities = madeOf(
  '0',
  '7',
  '.',
  '-',
  'e',
  'e999',
  '9'.repeat(400),
  ' ',
  's',
  'd',
  'k',
  'gb',
  'p',
  '$',
  'constructor',
);

const EXAMPLES = Object.values(FIELDS).map(({ example }) => example);
const queries = fc.oneof(
  anyText,
  madeOf(
    ...EXAMPLES,
    ...'()"\\:.*-<>= ',
    ' OR ',
    ' NOT ',
    ' AND ',
    '東京',
    '\0',
    '\ud83d',
    '('.repeat(9000),
    '-'.repeat(9000),
  ),
  fc
    .tuple(
      fc.constantFrom(...FIELD_NAMES, 'score.a', 'meta.a', '__proto__'),
      fc.constantFrom(':', ':>', ':<-'),
      quantities,
    )
    .map((parts) => parts.join('')),
  mutatedBytes([`(${EXAMPLES.slice(0, 4).join(' OR ')}) -"a \\" phrase" NOT word`]).map(String),
);

test('any query is refused, or can be sent to a store and highlighted', () => {
  fc.assert(
    fc.property(queries, (text) => {
      for (const parse of [parseGrouping, parseSort]) readOrRefuse(() => parse(text));
      const query = readOrRefuse(() => parseQuery(text));
      if (!query) return;
      expect(structuredClone(query)).toEqual(query);
      for (const { start, end } of textTerms(query)) expect(start >= 0 && start < end && end <= text.length).toBe(true);
      highlighterFor(query)?.(text);
    }),
    fuzzing(200),
  );
});

test('any value can be quoted into a query', () => {
  fc.assert(
    fc.property(fc.oneof(anyText, madeOf(...'"\\*>=() :', 'OR')), (text) => {
      const term = { field: 'user', comparison: '=', operand: { type: 'text', text } };
      expect(parseQuery(`user:${quoteValue(text)}`)).toMatchObject(term);
    }),
    fuzzing(100),
  );
});

const sorts = fc.record({ field: fc.constantFrom(...SORT_FIELDS), descending: fc.boolean() });

test('a cursor gives back its position', () => {
  const value = fc.oneof(fc.constant(null), fc.maxSafeNat(), fc.double({ min: 1e-9, max: 1e15, noNaN: true }));
  fc.assert(
    fc.property(sorts, fc.tuple(value, anyText), (sort, position) => {
      expect(decodeCursor(encodeCursor(sort, position), sort)).toEqual(position);
    }),
    fuzzing(65),
  );
});

test('a damaged cursor is refused, or is a position', () => {
  const sort = parseSort('cost');
  const forged = fc.tuple(awkwardJson, awkwardJson).map((position) => encodeCursor(sort, position));
  fc.assert(
    fc.property(fc.oneof(anyText, forged, mutatedBytes([encodeCursor(sort, [0.5, 's'])]).map(String)), (cursor) => {
      const [value, id] = readOrRefuse(() => decodeCursor(cursor, sort)) ?? [null, ''];
      expect([typeof (value ?? 0), typeof id]).toEqual(['number', 'string']);
    }),
    fuzzing(100),
  );
});

test('a duration or size is null, or a finite amount', () => {
  fc.assert(
    fc.property(fc.oneof(anyText, quantities), (text) => {
      for (const amount of [parseDuration(text) ?? 0, parseSize(text) ?? 0]) {
        expect(amount >= 0 && Number.isFinite(amount)).toBe(true);
      }
    }),
    fuzzing(165),
  );
});

test('durations, sizes and times are read as written', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat({ max: 2e14 }), (n, ms) => {
      expect([parseDuration(`${n}m`), parseSize(`${n} KiB`), parseSize(`${n}MB`)]).toEqual([
        n * 60_000,
        n * 1024,
        n * 1e6,
      ]);
      expect(parseIsoTime(isoTime(ms))).toBe(ms);
    }),
    fuzzing(30),
  );
});
