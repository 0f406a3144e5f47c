import type { AlertRule, AlertStatus } from '../../lib/api/alerts.ts';
import { countOf, formatCost, formatCount, formatPercent, formatUtc } from '../../lib/render/figures.ts';
import { oneLine } from '../../lib/render/screen.ts';
import { isoTime, parseDuration } from '../../lib/units.ts';
import type { Reading } from './rule.ts';

export type MessageKind = 'firing' | 'recovered' | 'test';

const HEADINGS = { firing: ':rotating_light: Firing', recovered: ':white_check_mark: Recovered', test: 'Test' };
const FORMATS = { count: (count: number) => count.toLocaleString('en'), rate: formatPercent, cost: formatCost };

/** Slack reads these three as links and mentions. */
const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
/** In a code span nothing is formatted. Some receivers notify on a bare @name, which a zero-width space prevents. */
const asCode = (text: string) => `\`${escaped(oneLine(text)).replaceAll('`', "'").replaceAll('@', '@\u200b')}\``;

function describeRule(rule: AlertRule, quote: (text: string) => string): string {
  const { measure, query, baseQuery, above, below, window, delay } = rule;
  const sessions = (text: string) => (text.trim() ? quote(text) : 'all sessions');
  const base = measure === 'rate' ? ` among ${sessions(baseQuery)}` : '';
  const threshold = `${above === null ? 'under' : 'over'} ${FORMATS[measure](above ?? below ?? 0)}`;
  const span = `${oneLine(window)}${parseDuration(delay) ? `, ending ${oneLine(delay)} ago` : ''}`;
  return `Fires when the ${measure} of ${sessions(query)}${base} is ${threshold} in ${span}.`;
}

function describeReading({ measure }: AlertRule, { value, sessions, baseSessions = 0 }: Reading): string {
  if (measure === 'count') return countOf(sessions, 'session');
  if (measure === 'cost') return `${formatCost(value ?? 0)} in ${countOf(sessions, 'session')}`;
  const counts = `${formatCount(sessions)} of ${countOf(baseSessions, 'session')}`;
  return value === null ? `${counts}, too few for a rate` : `${formatPercent(value)} (${counts})`;
}

function linkTo(viewerUrl: string, q: string, project: string): string {
  const url = Object.assign(new URL(viewerUrl), { search: new URLSearchParams({ q, project }).toString(), hash: '' });
  return `<${escaped(url.href.replaceAll('|', '%7C'))}|Open these sessions>`;
}

/** In Slack's markup. It gives the time, because a delivery can be late. It quotes no session. */
export function slackText(
  kind: MessageKind,
  { project, name, rule }: { project: string; name: string; rule: AlertRule },
  reading: Reading,
  now: number,
): string {
  return [
    `${HEADINGS[kind]}: ${asCode(name)} in project ${asCode(project)}`,
    `${escaped(describeReading(rule, reading))} at ${formatUtc(isoTime(now))}.`,
    describeRule(rule, asCode),
    ...(rule.viewerUrl ? [linkTo(rule.viewerUrl, reading.query, project)] : []),
  ].join('\n');
}

/** For a terminal. */
export function statusLines(status: AlertStatus): string[] {
  const { name, rule, webhook, firingSince, checkedAt, value, problem, undelivered, delivery } = status;
  const quiet = checkedAt ? (value === null ? 'no value' : 'ok') : 'not checked yet';
  const state = firingSince ? `firing since ${formatUtc(firingSince)}` : quiet;
  const found = value === null ? oneLine(problem ?? '') : FORMATS[rule.measure](value);
  const details = [
    describeRule(rule, (text) => `"${oneLine(text)}"`),
    checkedAt && `At ${formatUtc(checkedAt)}: ${found}`,
    `Posts to ${webhook}`,
    delivery?.error && `Delivery failed at ${formatUtc(delivery.at)}: ${delivery.error}`,
    delivery?.retryAt && `${countOf(undelivered, 'message')} waiting; next attempt at ${formatUtc(delivery.retryAt)}`,
  ];
  return [`${name}  ${state}`, ...details.flatMap((line) => (line ? `  ${line}` : []))];
}
