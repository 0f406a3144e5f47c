import { Command } from 'commander';
import type { StoreLocation } from '../../db/store.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { countOf } from '../../lib/figures.ts';
import { type Config, storeFlags } from '../config.ts';
import { locationOf } from '../open-store.ts';
import { closing, optionsFor, randomHex, requireData } from './direct.ts';

async function repairStore(location: StoreLocation): Promise<void> {
  const { openAsOwner } = await import('../../db/open.ts');
  const { openBuilding } = await import('../../ingest/build/index.ts');
  const { repair } = await import('../../ingest/build/repair.ts');
  const { openArchive } = await import('../../db/archive/open.ts');
  if (!(await (await openArchive(location))?.list())?.length)
    requireData(location, ' There is no archive file to rebuild one from.');
  const report = (doing: string) => console.error(`turnreel: Failed at ${doing}.`);
  await closing(openAsOwner(optionsFor(location), { randomHex }), async (context) => {
    for await (const { name, sessions, unreadableBytes } of repair(context)) {
      const damage = unreadableBytes > 0 ? `; ${countOf(unreadableBytes, 'byte')} of it cannot be read` : '';
      console.log(`Took in ${countOf(sessions, 'session')} from ${name}${damage}`);
      if (damage) process.exitCode = 1;
    }
    await openBuilding(context, { id: randomHex(), report }).upkeep.catchUp();
    console.log('Counted the totals anew.\n');
  });
}

async function examineStore(location: StoreLocation): Promise<void> {
  const { openContext } = await import('../../db/context.ts');
  const { examine } = await import('../../db/lifecycle/doctor.ts');
  await closing(openContext(optionsFor(location), { access: 'read' }), async (context) => {
    if (await context.backend.isOutdated())
      throw new TurnreelError(
        'conflict',
        'This store is new, or from an older version. Start Turnreel on it once first.',
      );
    for await (const { part, checked, problems } of examine(context)) {
      console.log(`${problems.length > 0 ? 'FAULT' : 'ok   '}  ${part}: ${checked}`);
      for (const problem of problems) console.log(`       ${problem}`);
      if (problems.length > 0) process.exitCode = 1;
    }
  });
}

export const doctorCommand = new Command('doctor')
  .description('check the database and the archive')
  .option('--repair', 'first take in archived sessions that the database lacks, and count totals anew')
  .action(async (config: Config & { repair?: boolean }) => {
    const location = locationOf(config);
    if (config.repair) await repairStore(location);
    else requireData(location, ' If the database is lost, --repair rebuilds the cold sessions from the archive.');
    await examineStore(location);
  });
for (const option of storeFlags()) doctorCommand.addOption(option);
