import { call, getJson, sendLoad } from './http.js';
import { ARCHIVING_NOW, inTempFolder, withTurnreel } from './servers.js';
import { folderBytes, peakMemoryMb, processOf } from './usage.js';

export const WARM_UP = { sessions: 3, first: 900_000 };

/** What a load costs a fresh server, from its first request until all of it can be queried. */
export async function costOf({ url, pid, settle }, { warmUp, load }) {
  await sendLoad(url, warmUp);
  await settle();
  const before = processOf(pid).cpuSeconds;
  await sendLoad(url, load);
  await settle();
  return { rate: load.spans / (processOf(pid).cpuSeconds - before), memoryMb: peakMemoryMb(pid) };
}

/** As `costOf`, and checks that every session is there. */
export async function costToTurnreel(server, job) {
  const cost = await costOf(server, job);
  const missing = job.sessions + WARM_UP.sessions - (await getJson(`${server.url}/api/stats`)).sessions;
  if (missing !== 0) throw new Error(`Turnreel lists ${missing} sessions fewer than it was sent.`);
  return cost;
}

/** Adds the disk used per byte received: while held and, if `job.archives`, after sampling and archiving. */
export function measureTurnreel(job) {
  return inTempFolder(async (folder) => {
    const cost = await withTurnreel(folder, [], (server) => costToTurnreel(server, job));
    const disk = folderBytes(folder) / job.load.bytes;
    if (!job.archives) return { ...cost, disk };
    await withTurnreel(folder, ARCHIVING_NOW, ({ url }) => call(`${url}/api/maintenance`, { method: 'POST' }));
    return { ...cost, disk, archivedDisk: folderBytes(folder) / job.load.bytes };
  });
}

export function percentile(values, rank) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];
}

/** Takes the measurements in turn, `runs` times over, so that a drifting machine treats all alike. Gives the medians. */
export async function inTurns(runs, measurements) {
  const taken = measurements.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [i, measure] of measurements.entries()) taken[i].push(await measure());
  const medianOf = (results, figure) =>
    percentile(
      results.map((result) => result[figure]),
      50,
    );
  return taken.map((results) =>
    Object.fromEntries(Object.keys(results[0]).map((figure) => [figure, medianOf(results, figure)])),
  );
}
