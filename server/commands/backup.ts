import { resolve } from 'node:path';
import { Command } from 'commander';
import { invalid } from '../../lib/errors.ts';
import { countOf } from '../../lib/figures.ts';
import { type Config, storeFlags } from '../config.ts';
import { locationOf } from '../open-store.ts';
import { reportMissing, requireData } from './direct.ts';

export const backupCommand = new Command('backup')
  .description('copy a store, running or not, to a new data folder')
  .argument('<folder>', 'a new or empty folder')
  .action(async (named: string, config: Config) => {
    const location = locationOf(config);
    const folder = resolve(named);
    if (location.databaseUrl !== undefined)
      throw invalid("backup copies SQLite stores. Back PostgreSQL up with pg_dump, and keep the archive's versions.");
    requireData(location);
    const { backUp } = await import('../../db/lifecycle/backup.ts');
    const { sessions, segments, missing } = await backUp(location, folder);
    console.log(`Backed up ${countOf(sessions, 'session')} and ${countOf(segments, 'archive file')} to ${folder}`);
    console.log('To go back to it, copy that folder and start Turnreel with --data on the copy.');
    reportMissing(missing);
  });
for (const option of storeFlags()) backupCommand.addOption(option);
