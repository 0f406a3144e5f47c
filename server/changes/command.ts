import { Command } from 'commander';
import type { SetComparison, SetupChanges } from '../../lib/changes/api.ts';
import { LIVE_TRAFFIC } from '../../lib/query/write.ts';
import { type Target, withTargetFlags } from '../commands/connection.ts';
import { currentScreen, jsonFlag, print, printJson } from '../commands/output.ts';
import { queryOf, withReading } from '../commands/reading.ts';

interface Flags extends Target {
  json?: boolean;
}

export const changesCommand = withTargetFlags(new Command('changes'))
  .description('list new versions, models, tools and prompts, and what each did')
  .argument('[query...]', "such as 'agent:support started:>-7d'; by default all but trials and re-runs")
  .allowUnknownOption()
  .addOption(jsonFlag('print the result as JSON'))
  .action(async (words: string[], flags: Flags) => {
    const search = new URLSearchParams({ q: queryOf(words) || LIVE_TRAFFIC });
    const found = await withReading(flags, (api) => api.json<SetupChanges>('GET', `/api/changes?${search}`));
    const { changesText } = await import('../../lib/changes/text.ts');
    await (flags.json ? printJson(found) : print([changesText(found, currentScreen())]));
  });

export const compareCommand = withTargetFlags(new Command('compare'))
  .description('show how two sets of sessions differ')
  .argument('<a>', "a query, such as 'version:1.4'")
  .argument('<b>', "another, such as 'version:1.5'")
  .allowUnknownOption()
  .addOption(jsonFlag('print the result as JSON'))
  .action(async (a: string, b: string, flags: Flags) => {
    const search = new URLSearchParams({ a: queryOf([a]), b: queryOf([b]) });
    const found = await withReading(flags, (api) => api.json<SetComparison>('GET', `/api/compare?${search}`));
    const { comparisonText } = await import('../../lib/changes/text.ts');
    await (flags.json ? printJson(found) : print([comparisonText(found, currentScreen())]));
    if (found.notice && !flags.json) console.error(found.notice);
  });
