import { measureJaeger } from '../support/jaeger.js';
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

/** The standard load, sent to Turnreel, the floor and the peers. */
export async function ingest({ generate, sessions, runs, peer, jaeger, databaseUrl }) {
  const load = generate({ sessions });
  const job = { warmUp: generate(WARM_UP), load, sessions, archives: true };
  console.log(`${shown(sessions)} sessions, ${shown(load.spans)} spans, ${shown(load.bytes / 1e6)} MB`);
  const measurements = [
    ['Turnreel', () => measureTurnreel(job)],
    ['Floor', () => measureOther(withFloor, job)],
    ['autotel-devtools', peer && (() => measureOther((folder, work) => withPeer(peer, folder, work), job))],
    ['Jaeger', jaeger && (() => measureJaeger(jaeger, job))],
    ['Turnreel on PostgreSQL', databaseUrl && (() => measureOnPostgres(databaseUrl, job))],
  ].filter(([, measure]) => measure);
  const results = await inTurns(
    runs,
    measurements.map(([, measure]) => measure),
  );
  const columns = measurements.map(([name], i) => [name, results[i]]);
  const [turnreel] = results;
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
  const against = (name, times, flag) => {
    const other = new Map(columns).get(name);
    const measure = `Spans per CPU-second, against ${name}`;
    return other
      ? atLeast(measure, times, turnreel.rate / other.rate, 'x')
      : [measure, `at least ${times}x`, '', `needs ${flag}`];
  };
  return [
    against('autotel-devtools', 5, '--peer'),
    against('Jaeger', 1, '--jaeger'),
    atMost('Peak memory', 300, turnreel.memoryMb, ' MB'),
    atMost('Disk per byte received, while held', 0.35, turnreel.disk),
    atMost('Disk per byte received, sampled and archived', 0.05, turnreel.archivedDisk),
  ];
}
