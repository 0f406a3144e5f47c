import { exactOf } from '../json/as-sent.ts';
import { type Exact, Fields, Numeral } from '../json/exact.ts';
import type { Json, JsonObject } from '../json/values.ts';
import type { RecordEvent } from '../model/events.ts';

/*
 * A record is stored parsed, where 10.50 is 10.5. So its event also has the spelling of such numbers, as "##.#0" under
 * the positions that lead to it. A spelling has no key and no significant digit, so it gives away nothing redacted.
 */

/** Turnreel reads these figures, and does not show them as written. */
const FIGURES = /^(turn|trial|timestamp|model_?call|duration_?ms)$/i;
const SIGNIFICANT = /[1-9](?:[\d.]*[1-9])?/;

const spellingOf = (numeral: string) =>
  numeral.replace(/^[^eE]*/, (mantissa) => mantissa.replace(SIGNIFICANT, (digits) => digits.replace(/\d/g, '#')));

/** `value` as `spelling` writes it, if it is still the number that was sent. `parseJson` makes text of a long integer. */
function spelled(value: Json, spelling: string): string | undefined {
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  const digits = [...(SIGNIFICANT.exec(String(value).replace(/e.*/, ''))?.[0] ?? '').replace('.', '')];
  const numeral = spelling.replace(/#/g, () => digits.shift() ?? '#');
  return (typeof value === 'string' ? numeral === value : Number(numeral) === value) ? numeral : undefined;
}

function collect(value: Json, exact: Exact | undefined, place: string, spellings: Record<string, string>): void {
  if (exact instanceof Numeral) {
    const spelling = spellingOf(exact.text);
    if (exact.text !== JSON.stringify(value) && spelled(value, spelling)) spellings[place] = spelling;
  } else if (typeof value === 'object' && value !== null) {
    const members = new Map(exact instanceof Fields ? exact.entries : Object.entries(exact ?? {}));
    for (const [position, [key, member]] of Object.entries(value).entries())
      if (!FIGURES.test(key)) collect(member, members.get(key), `${place}/${position}`, spellings);
  }
}

/** What an event needs beside a record that was just parsed, to show its numbers as they were written. */
export function spellingsOf(record: JsonObject): Pick<RecordEvent, 'spellings'> {
  const exact = exactOf(record);
  const spellings: Record<string, string> = {};
  if (exact) collect(record, exact, '', spellings);
  return Object.keys(spellings).length > 0 ? { spellings } : {};
}

/** `value` with the numbers that `spellings` names as they were written. */
export function respell(value: Json, spellings: Record<string, string>, place = ''): Exact {
  if (Array.isArray(value)) return value.map((item, position) => respell(item, spellings, `${place}/${position}`));
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value);
    return new Fields(entries.map(([key, member], i) => [key, respell(member, spellings, `${place}/${i}`)]));
  }
  const numeral = spellings[place] && spelled(value, spellings[place]);
  if (numeral) return new Numeral(numeral);
  return typeof value === 'number' ? new Numeral(JSON.stringify(value)) : value;
}
