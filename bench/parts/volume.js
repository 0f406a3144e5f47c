import { inTurns, measureTurnreel, WARM_UP } from '../support/measure.js';
import { atMost, printTable } from '../support/table.js';

async function compare(runs, jobs) {
  const results = await inTurns(
    runs,
    jobs.map((job) => () => measureTurnreel(job)),
  );
  printTable(
    ['Sessions', 'Spans', 'Spans per CPU-second', 'Peak memory, MB', 'Disk per byte'],
    results.map(({ rate, memoryMb, disk }, i) => [jobs[i].sessions, jobs[i].load.spans, rate, memoryMb, disk]),
  );
  return results;
}

/** The standard load against ten times as much. */
export async function volume({ generate, sessions, runs }) {
  const job = (count) => ({ warmUp: generate(WARM_UP), load: generate({ sessions: count }), sessions: count });
  const [once, tenfold] = await compare(runs, [job(sessions), job(10 * sessions)]);
  return [
    atMost('Peak memory at ten times the load', 300, tenfold.memoryMb, ' MB'),
    atMost('The same, against the standard load', 1.2, tenfold.memoryMb / once.memoryMb, 'x'),
    atMost('Cost per span at ten times the sessions', 1.5, once.rate / tenfold.rate, 'x'),
  ];
}
