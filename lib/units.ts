export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
/** Every time zone's offset is a whole number of quarters of an hour. */
export const QUARTER_HOUR = 15 * MINUTE;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const DURATION_UNITS = new Map(Object.entries({ ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY }));
const SIZE_UNITS = new Map(
  ['', 'k', 'm', 'g', 't'].flatMap((prefix, power) => [
    [`${prefix}b`, 1000 ** power] as const,
    [`${prefix}ib`, 1024 ** power] as const,
  ]),
);

function parseQuantity(text: string, units: Map<string, number>): number | null {
  const [, amount, unit = ''] = /^(\d+\.?\d*|\.\d+)\s*([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const quantity = Number(amount) * (units.get(unit) ?? Number.NaN);
  return Number.isFinite(quantity) ? quantity : null;
}

/** `90s` in milliseconds. */
export function parseDuration(text: string): number | null {
  return parseQuantity(text, DURATION_UNITS);
}

/** `20GB` in bytes. */
export function parseSize(text: string): number | null {
  return parseQuantity(text, SIZE_UNITS);
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?)\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** ISO 8601 in milliseconds. No zone means UTC, so that the result does not depend on the machine. */
export function parseIsoTime(text: string): number | null {
  const [, date, time = '00:00', zone = 'Z'] = ISO_TIME.exec(text.trim()) ?? [];
  if (!date) return null;
  const offset = /^[zu]/i.test(zone) ? 'Z' : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  const ms = Date.parse(`${date}T${time.replace(',', '.')}${offset}`);
  return Number.isNaN(ms) ? null : ms;
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
