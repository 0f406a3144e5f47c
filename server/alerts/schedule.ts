import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { StoredAlert } from '../../db/alerts/store.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { DAY, MINUTE, SECOND } from '../../lib/units.ts';
import type { JobKind } from '../jobs/job.ts';
import type { Schedule } from '../jobs/schedule.ts';
import type { Work } from '../jobs/work.ts';
import { logFailure } from '../log.ts';
import type { Services } from '../services.ts';
import { alertRow } from './alerts.ts';
import { measureRule, passes } from './rule.ts';
import { post } from './webhook.ts';
import { contentOf } from './wording.ts';

const CHECK_EVERY_MS = 30 * SECOND;
/** Doubled after each failure. */
const FIRST_RETRY_MS = 10 * SECOND;
const LONGEST_RETRY_MS = 15 * MINUTE;
const GIVE_UP_MS = DAY;
const MOST_WAITING = 20;

const ALERTS: JobKind<never, never, null> = { name: 'alerts', doing: 'alerting', initialState: null };

const needsCheck = ({ check }: StoredAlert, now: number) => !check || Math.abs(now - check.at) >= CHECK_EVERY_MS;
const needsDelivery = ({ outbox, delivery }: StoredAlert, now: number) =>
  outbox.length > 0 && now >= (delivery?.retryAt ?? 0);

/** Measures an alert and stores the result, unless its rule has changed meanwhile. */
async function check({ store, log }: Services, project: string, { name, rule }: StoredAlert, now: number) {
  const reading = await measureRule(store, project, rule, now).catch((error) => {
    logFailure(log, `alerting on ${name}`, error, project);
    return error instanceof TurnreelError ? error.message : "The check failed. The server's log has the cause.";
  });
  await alertRow(store, project, name).change((alert) => {
    if (!isDeepStrictEqual(alert.rule, rule) || !needsCheck(alert, now)) return;
    if (typeof reading === 'string') {
      alert.check = { at: now, value: null, problem: reading };
      return;
    }
    const { value } = reading;
    alert.check = { at: now, value, problem: value === null ? `Fewer than ${rule.minSessions} sessions.` : null };
    if (value === null || passes(rule, value) === (alert.firingSince !== null)) return;
    alert.firingSince = passes(rule, value) ? now : null;
    const kind = alert.firingSince === null ? 'recovered' : 'firing';
    const content = contentOf(kind, { project, name, rule }, reading, now);
    alert.outbox.push({ id: randomUUID(), ...content, madeAt: now });
    // Old messages are dropped two at a time, so that firing and recovery still alternate.
    if (alert.outbox.length > MOST_WAITING) alert.outbox.splice(1, 2);
  });
}

/** Posts an alert's messages in order. A stop lets the one in flight end, or the next server would repeat it. */
async function deliver(
  { store, log }: Services,
  project: string,
  work: Pick<Work<never, never, null>, 'mayGoOn'>,
  first: StoredAlert,
): Promise<void> {
  const { name } = first;
  let alert: StoredAlert | undefined = first;
  while (alert?.outbox.length && needsDelivery(alert, await store.jobs.clock())) {
    const [message] = alert.outbox;
    if (!message || !(await work.mayGoOn())) return;
    const failure = await post(alert.webhookUrl, message);
    const at = await store.jobs.clock();
    const givenUp = failure !== undefined && at - message.madeAt >= GIVE_UP_MS;
    const fields = { project, alert: name, kind: message.kind };
    if (failure) log.warn({ ...fields, reason: failure.error, givenUp }, 'Could not send an alert');
    else log.info(fields, 'Sent an alert');
    alert = await alertRow(store, project, name).change((latest) => {
      const failures = failure ? (latest.delivery?.failures ?? 0) + 1 : 0;
      const wait = failure ? Math.max(FIRST_RETRY_MS * 2 ** (failures - 1), failure.retryAfterMs ?? 0) : 0;
      const error = failure ? `${failure.error}${givenUp ? ' The message was given up after a day.' : ''}` : null;
      latest.delivery = { at, error, failures, retryAt: at + Math.min(wait, LONGEST_RETRY_MS) };
      if (!failure || givenUp) latest.outbox = latest.outbox.filter(({ id }) => id !== message.id);
    });
  }
}

async function checkAndDeliver(services: Services, project: string): Promise<void> {
  const { store } = services;
  const alerts = await store.alerts.listAlerts(project);
  if (alerts.length === 0) return;
  const now = await store.jobs.clock();
  if (!alerts.some((alert) => needsCheck(alert, now) || needsDelivery(alert, now))) return;

  await services.jobs.get(ALERTS, project).unlessTaken(async (work) => {
    // Read again: another server may have done it all in the meantime.
    for (const alert of await store.alerts.listAlerts(project)) {
      if (work.signal.aborted) return;
      if (needsCheck(alert, now)) await check(services, project, alert, now);
    }
    const checked = await store.alerts.listAlerts(project);
    // Side by side, so that a webhook that hangs delays no other, and all to their end before the lease goes.
    const deliveries = await Promise.allSettled(checked.map((alert) => deliver(services, project, work, alert)));
    for (const delivery of deliveries) if (delivery.status === 'rejected') throw delivery.reason;
  });
}

export const alertSchedule: Schedule = { name: ALERTS.doing, everyMs: 10 * SECOND, run: checkAndDeliver };
