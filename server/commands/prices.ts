import { Command } from 'commander';
import type { CustomPrice, ProjectSettings } from '../../lib/api/settings.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { fieldTerm, presentTerm } from '../../lib/query/write.ts';
import { numberIn } from '../config.ts';
import { type Connection, type Target, withConnection, withTargetFlags } from './connection.ts';
import { reindex } from './reindex.ts';

const rate = numberIn(0, 1e6);
const pricesOf = async (api: Connection) => (await api.json<ProjectSettings>('GET', '/api/settings')).prices;

/** Saves the changed list, and reprices the sessions that used the model. */
function changePrices(target: Target, model: string, change: (prices: CustomPrice[]) => CustomPrice[]): Promise<void> {
  return withConnection(target, async (api) => {
    await api.send('PATCH', '/api/settings', { prices: change(await pricesOf(api)) });
    const { sessions: repriced } = await reindex(
      api,
      model.endsWith('*') ? presentTerm('model') : fieldTerm('model', model),
    );
    console.log(`Saved. Repriced ${repriced} sessions.`);
  });
}

const list = withTargetFlags(new Command('list'))
  .description('show your own prices, as JSON')
  .action(async (options: Target) => console.log(JSON.stringify(await withConnection(options, pricesOf), null, 2)));

const set = withTargetFlags(new Command('set'))
  .description('add or override a price, in US dollars per million tokens, and reprice')
  .argument('<model>', "the model's name; a * at the end matches any ending")
  .requiredOption('--input <rate>', 'for input tokens', rate)
  .requiredOption('--output <rate>', 'for output tokens', rate)
  .option('--cache-read <rate>', 'for input read from the cache', rate)
  .option('--cache-write <rate>', 'for input written to the cache', rate)
  .option('--context-window <tokens>', "the model's limit", numberIn(1, 1e9, true))
  .option('--from <date>', 'only for calls from this date on')
  .action((model: string, flags: Target & Omit<CustomPrice, 'model'>) => {
    const { input, output, cacheRead, cacheWrite, contextWindow, from } = flags;
    return changePrices(flags, model, (prices) => [
      ...prices.filter((old) => old.model !== model || old.from !== from),
      { model, input, output, cacheRead, cacheWrite, contextWindow, from },
    ]);
  });

const remove = withTargetFlags(new Command('remove'))
  .description('remove your own prices for a model, and reprice')
  .argument('<model>')
  .action((model: string, target: Target) =>
    changePrices(target, model, (prices) => {
      if (prices.some((price) => price.model === model)) return prices.filter((price) => price.model !== model);
      throw new TurnreelError(
        'not_found',
        `You have set no price for ${model}. "turnreel prices list" shows those you have.`,
      );
    }),
  );

export const pricesCommand = new Command('prices')
  .description('add or override model prices')
  .addCommand(list, { isDefault: true })
  .addCommand(set)
  .addCommand(remove);
