import { costOf, inTurns, measureTurnreel, WARM_UP } from '../support/measure.js';
import { inTempFolder, withFloor, withPeer } from '../support/servers.js';
import { atLeast, atMost, printTable, shown } from '../support/table.js';
import { folderBytes } from '../support/usage.js';
import { measureOnPostgres } from './postgres.js';

function measureOther(withOther, job) {
  return inTempFolder(async (folder) => {
    const cost = await withOther(folder, (server) => costOf(server, job));
    return { ...cost, disk: folderBytes(folder) / job.load.bytes };
  });
}

/** The standard load, sent to Turnreel, the floor and the peer. */
export async function ingest({ generate, sessions, runs, peer, databaseUrl }) {
  const load = generate({ sessions });
  const job = { warmUp: generate(WARM_UP), load, sessions, archives: true };
  console.log(`${shown(sessions)} sessions, ${shown(load.spans)} spans, ${shown(load.bytes / 1e6)} MB`);
  const [turnreel, floor, autotel] = await inTurns(runs, [
    () => measureTurnreel(job),
    () => measureOther(withFloor, job),
    ...(peer ? [() => measureOther((folder, work) => withPeer(peer, folder, work), job)] : []),
  ]);
  const columns = [
    ['Turnreel', turnreel],
    ['Floor', floor],
    ['autotel-devtools', autotel],
    ['Turnreel on PostgreSQL', databaseUrl && (await measureOnPostgres(databaseUrl, job))],
  ].filter(([, figures]) => figures);
  const row = (name, figure) => [name, ...columns.map(([, figures]) => figures[figure] ?? '')];
  printTable(
    ['Figure', ...columns.map(([name]) => name)],
    [
      row('Spans per CPU-second', 'rate'),
      ...(databaseUrl ? [row("With the database's CPU", 'rateWithDatabase')] : []),
      row('Peak memory, MB', 'memoryMb'),
      row('Disk per byte received', 'disk'),
    ],
  );
  const speed = 'Spans per CPU-second, against autotel-devtools';
  return [
    autotel ? atLeast(speed, 5, turnreel.rate / autotel.rate, 'x') : [speed, 'at least 5x', '', 'needs --peer'],
    atMost('Peak memory', 300, turnreel.memoryMb, ' MB'),
    atMost('Disk per byte received, while held', 0.35, turnreel.disk),
    atMost('Disk per byte received, sampled and archived', 0.05, turnreel.archivedDisk),
  ];
}
