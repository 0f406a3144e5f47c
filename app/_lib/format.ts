import { formatCount } from '../../lib/figures.ts';

export {
  countOf,
  formatCost,
  formatCount,
  formatDuration,
  formatPercent,
  formatUtc,
} from '../../lib/figures.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const formatCompact = (count: number) => compact.format(count).replace('K', 'k');

export const readerTimeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

const DAY = { month: 'short', day: 'numeric' } as const;
const MINUTE = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const TIME_STYLES = {
  day: new Intl.DateTimeFormat(undefined, DAY),
  minute: new Intl.DateTimeFormat(undefined, { ...DAY, ...MINUTE }),
  second: new Intl.DateTimeFormat(undefined, { ...MINUTE, second: '2-digit' }),
};
const withYear = new Intl.DateTimeFormat(undefined, { ...DAY, year: 'numeric' });
export type TimeStyle = keyof typeof TIME_STYLES;

/** In the reader's time zone. A date in another year names the year in place of the time of day. */
export function formatTime(iso: string, style: TimeStyle): string {
  const date = new Date(iso);
  return (isOtherYear(date) && style !== 'second' ? withYear : TIME_STYLES[style]).format(date);
}

const isOtherYear = (date: Date) => date.getFullYear() !== new Date().getFullYear();

const SPAN_STYLES = {
  day: withYear,
  minute: new Intl.DateTimeFormat(undefined, { ...DAY, year: 'numeric', ...MINUTE }),
  second: new Intl.DateTimeFormat(undefined, { ...DAY, year: 'numeric', ...MINUTE, second: '2-digit' }),
};

/** On an axis, another year's time keeps its hour, or one day's ticks would all read the same. */
export function formatTick(iso: string, style: TimeStyle): string {
  const date = new Date(iso);
  return style === 'minute' && isOtherYear(date) ? SPAN_STYLES.minute.format(date) : formatTime(iso, style);
}

/** The time from `start` until just before `end`. Whole days are named by the first and the last of them. */
export function formatTimeSpan(start: string, end: string, style: TimeStyle): string {
  return SPAN_STYLES[style].formatRange(Date.parse(start), Date.parse(end) - (style === 'day' ? 1 : 0));
}

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${formatCount(rounded / 1000 ** power)} ${BYTE_UNITS[power]}`;
}
