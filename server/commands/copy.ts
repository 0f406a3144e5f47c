import { Command } from 'commander';
import type { Progress } from '../../db/lifecycle/copy.ts';
import { invalid } from '../../lib/errors.ts';
import { formatCount } from '../../lib/figures.ts';
import { type Config, flag, storeFlags } from '../config.ts';
import { locationOf } from '../open-store.ts';
import { closing, optionsFor, randomHex, reportMissing, requireData } from './direct.ts';
import { showProgress } from './progress.ts';

/** A line for each whole percent, which a terminal overwrites. */
function reportProgress(): Progress {
  let shown = '';
  return (step, done, of) => {
    const reached = `${step} ${Math.floor((done * 100) / of)}`;
    if (of === 0 || reached === shown) return;
    shown = reached;
    const line = `Copied ${formatCount(done)} of ${formatCount(of)} ${step}`;
    showProgress(done < of ? line : '');
    if (done === of || !process.stderr.isTTY) console.error(line);
  };
}

export const copyCommand = new Command('copy')
  .description('copy the SQLite store in --data to --database-url and --archive-url; run it again to resume')
  .action(async (config: Config & { fromArchiveUrl?: string }) => {
    const to = locationOf(config);
    const from = { dataDir: to.dataDir, archiveUrl: config.fromArchiveUrl };
    if (to.databaseUrl === undefined) throw invalid('copy needs --database-url: an empty PostgreSQL database.');
    if (from.archiveUrl !== undefined && from.archiveUrl.replace(/\/+$/, '') === to.archiveUrl?.replace(/\/+$/, ''))
      throw invalid('Both stores would rewrite the same archive files. Give --archive-url another prefix.');
    requireData(from);
    const { openContext } = await import('../../db/context.ts');
    const { copyStore } = await import('../../db/lifecycle/copy.ts');
    const { openAsOwner } = await import('../../db/open.ts');
    const { counts, missing } = await closing(openContext(optionsFor(to), { access: 'owner' }), (target) =>
      // Opening as owner takes the folder's lock, so no server changes the source meanwhile.
      closing(openAsOwner(optionsFor(from), { randomHex }), (source) => copyStore(source, target, reportProgress())),
    );
    console.log('Both stores now hold:');
    for (const [name, count] of Object.entries(counts)) console.log(`${formatCount(count).padStart(15)}  ${name}`);
    console.log('Start your servers with the same --database-url and --archive-url.');
    reportMissing(missing);
  });
for (const option of storeFlags()) copyCommand.addOption(option);
copyCommand.addOption(flag('--from-archive-url <url>', 'the --archive-url that the SQLite store uses, if any'));
