import { randomUUID } from 'node:crypto';
import type { Store } from '../../db/store.ts';
import type { AlertInput, AlertRule, AlertStatus } from '../../lib/api/alerts.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { isoTime } from '../../lib/units.ts';
import { SharedDocument } from '../jobs/documents.ts';
import { checkRule, measureRule } from './rule.ts';
import { type Message, masked, post } from './webhook.ts';
import { contentOf } from './wording.ts';

const MOST_ALERTS = 100;

export interface StoredAlert {
  name: string;
  rule: AlertRule;
  webhookUrl: string;
  firingSince: number | null;
  check: { at: number; value: number | null; problem: string | null } | null;
  /** Oldest first. A message enters in the same write as the change of state that it tells of. */
  outbox: (Message & { madeAt: number })[];
  delivery: { at: number; error: string | null; failures: number; retryAt: number } | null;
}

/** Apart from the settings, which every reader may see. */
export const alertsDocument = (store: Store, project: string) =>
  new SharedDocument(store, project, 'alerts', (stored) => (stored ?? { alerts: [] }) as { alerts: StoredAlert[] });

function statusOf({ name, rule, webhookUrl, firingSince, check, outbox, delivery }: StoredAlert): AlertStatus {
  return {
    name,
    rule,
    webhook: masked(webhookUrl),
    firingSince: firingSince === null ? null : isoTime(firingSince),
    checkedAt: check && isoTime(check.at),
    value: check?.value ?? null,
    problem: check?.problem ?? null,
    undelivered: outbox.length,
    delivery: delivery && {
      at: isoTime(delivery.at),
      error: delivery.error,
      retryAt: delivery.error && outbox.length > 0 ? isoTime(delivery.retryAt) : null,
    },
  };
}

function named(alerts: StoredAlert[], name: string): StoredAlert {
  const alert = alerts.find((known) => known.name === name);
  if (alert) return alert;
  throw new TurnreelError('not_found', `There is no alert "${name}". "turnreel alerts list" shows those there are.`);
}

export async function listAlerts(store: Store, project: string): Promise<AlertStatus[]> {
  return (await alertsDocument(store, project).read()).alerts.map(statusOf);
}

/** An alert that is replaced keeps its state, so that an edit neither repeats a message nor swallows a recovery. */
export async function putAlert(store: Store, project: string, name: string, input: AlertInput): Promise<AlertStatus> {
  const { webhookUrl, ...rule } = input;
  const now = await store.jobs.clock();
  checkRule(rule, now);
  const { alerts } = await alertsDocument(store, project).change(({ alerts }) => {
    const old = alerts.find((known) => known.name === name);
    if (old) {
      Object.assign(old, { rule, webhookUrl: webhookUrl ?? old.webhookUrl, check: null });
      if (old.delivery) old.delivery.retryAt = now;
      return;
    }
    if (!webhookUrl) throw invalid('A new alert needs a webhook. Give its URL as webhookUrl, or with --webhook.');
    if (alerts.length >= MOST_ALERTS) throw invalid(`A project can have ${MOST_ALERTS} alerts. Remove one first.`);
    alerts.push({ name, rule, webhookUrl, firingSince: null, check: null, outbox: [], delivery: null });
  });
  return statusOf(named(alerts, name));
}

export async function removeAlert(store: Store, project: string, name: string): Promise<void> {
  await alertsDocument(store, project).change(({ alerts }) => alerts.splice(alerts.indexOf(named(alerts, name)), 1));
}

/** Posts the present figure once, and changes nothing. */
export async function testAlert(store: Store, project: string, name: string): Promise<void> {
  const { rule, webhookUrl } = named((await alertsDocument(store, project).read()).alerts, name);
  const now = await store.jobs.clock();
  const content = contentOf('test', { project, name, rule }, await measureRule(store, project, rule, now), now);
  const failure = await post(webhookUrl, { id: randomUUID(), ...content });
  if (failure) throw new TurnreelError('unavailable', failure.error);
}
