import { Command, Option } from 'commander';
import type { AlertInput, AlertList, AlertRule, AlertStatus } from '../../lib/alerts/api.ts';
import { withConnection } from '../commands/connection.ts';
import { withStored } from '../commands/reading.ts';
import { type Shown, show, subcommand } from '../commands/subcommand.ts';
import { flag, numberIn } from '../config.ts';

type AddOptions = Shown & Partial<AlertRule> & { webhook?: string };

const pathOf = (name: string, rest = '') => `/api/alerts/${encodeURIComponent(name)}${rest}`;
/** Loaded when used, since every start of the program loads this file. */
const wording = () => import('./wording.ts');
const amount = numberIn(0, 1e12);

const add = subcommand('add', 'add an alert, or replace the one of this name')
  .argument('<name>')
  .option('--query <query>', 'the sessions to measure (default: all)')
  .addOption(new Option('--measure <measure>', 'what to measure (default: count)').choices(['count', 'rate', 'cost']))
  .option('--above <threshold>', 'fire over this many sessions, this share from 0 to 1, or these dollars', amount)
  .option('--below <threshold>', 'fire under it instead', amount)
  .option('--window <duration>', 'measure the sessions that were active in this span (default: 1h)')
  .option('--delay <duration>', 'end the window this long ago, so that its sessions can end (default: 0s)')
  .option('--base-query <query>', 'the sessions that a rate is a share of (default: all)')
  .option('--min-sessions <count>', 'the fewest of those that give a rate (default: 10)', numberIn(1, 1e9, true))
  .addOption(flag('--webhook <url>', 'a Slack, Teams or Discord webhook; needed for a new alert'))
  .addOption(flag('--viewer-url <url>', "the viewer's address, for a link in each message"))
  .action(async (name: string, options: AddOptions) => {
    const { query, measure, above, below, window, delay, baseQuery, minSessions, viewerUrl, webhook } = options;
    const rule = { query, measure, above, below, window, delay, baseQuery, minSessions, viewerUrl };
    const input: Partial<AlertInput> = { ...rule, webhookUrl: webhook };
    const status = await withConnection(options, (api) => api.send<AlertStatus>('PUT', pathOf(name), input));
    const next = `Saved. A running server checks it; "turnreel alerts test ${name}" tries the webhook.`;
    await show(options.json, status, [...(await wording()).statusLines(status), next]);
  });

const list = subcommand('list', 'show the alerts, with their state and deliveries').action(async (options: Shown) => {
  const reply = await withStored(options, (api) => api.json<AlertList>('GET', '/api/alerts'));
  const lines = reply.alerts.flatMap((await wording()).statusLines);
  await show(options.json, reply, lines.length > 0 ? lines : ['There is no alert. "turnreel alerts add" makes one.']);
});

const remove = subcommand('remove', 'remove an alert')
  .argument('<name>')
  .action(async (name: string, options: Shown) => {
    await show(options.json, await withStored(options, (api) => api.json('DELETE', pathOf(name))), ['Removed.']);
  });

const test = subcommand('test', "post a test message to an alert's webhook")
  .argument('<name>')
  .action(async (name: string, options: Shown) => {
    const reply = await withStored(options, (api) => api.json('POST', pathOf(name, '/test')));
    await show(options.json, reply, ['The webhook took the message.']);
  });

export const alertsCommand = new Command('alerts')
  .description("post to a webhook when a query's count, rate or cost passes a threshold")
  .addCommand(list, { isDefault: true })
  .addCommand(add)
  .addCommand(remove)
  .addCommand(test);
