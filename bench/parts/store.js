import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from '../support/agent-load.js';
import { call, getJson, sendLoad } from '../support/http.js';
import { percentile } from '../support/measure.js';
import { ensureStore } from '../support/month-of-sessions.js';
import { ANY_FIGURES, LISTS, queryMix } from '../support/query-mix.js';
import { Random } from '../support/random.js';
import { inTempFolder, withTurnreel } from '../support/servers.js';
import { atMost, printTable, shown } from '../support/table.js';
import { folderBytes, peakMemoryMb } from '../support/usage.js';

const ROUNDS = 100;
const WARM_UP_ROUNDS = 2;
const INGEST_SPANS_PER_SECOND = 1000;
/** About a minute's worth. Timing stops early if they run out. */
const INGESTED_SESSIONS = 3000;
/** A store that is used again days later still has its sessions in the same tiers. */
const NOTHING_AGES = ['--hold', '3650d', '--hot', '3650d', '--hot-failed', '3650d'];

/** One kind at a time, in turn. */
async function timeQueries(url, mix, { seed, rounds = ROUNDS, signal }) {
  const random = new Random(4, seed);
  const timings = [];
  for (let round = 0; round < rounds && !signal?.aborted; round++) {
    const timesNow = ({ perRound }) => Math.ceil((round + 1) * perRound) - Math.ceil(round * perRound);
    for (const kind of mix.flatMap((each) => Array(timesNow(each)).fill(each))) {
      const paths = kind.paths(random);
      const began = performance.now();
      await Promise.all(paths.map((path) => call(url + path)));
      timings.push({ kind, path: paths.at(-1), ms: performance.now() - began });
    }
  }
  return timings;
}

/** Times queries while `other` works, until either has ended. */
async function timeDuring(url, mix, seed, other) {
  const ending = new AbortController();
  const jobs = [timeQueries(url, mix, { seed, signal: ending.signal }), other(ending.signal)];
  const [timings] = await Promise.all(jobs.map((job) => job.finally(() => ending.abort())));
  return timings;
}

async function sendSteadily(url, { bodies, headers }, signal) {
  const began = performance.now();
  let sent = 0;
  for (const request of bodies) {
    if (signal.aborted) break;
    await sendLoad(url, { bodies: [request], headers }, 1);
    sent += request.spans;
    await sleep(Math.max(0, began + (sent / INGEST_SPANS_PER_SECOND) * 1000 - performance.now()));
  }
  console.log(`Ingested ${shown((sent * 1000) / (performance.now() - began))} spans a second meanwhile`);
}

function timeDuringIngest(url, mix, first) {
  const load = generate({ sessions: INGESTED_SESSIONS, first, t0: Date.now() - INGESTED_SESSIONS * 1000 });
  // Reports that read every session would take most of the minute.
  const everyday = mix.filter(({ isHeavy }) => !isHeavy);
  return timeDuring(url, everyday, 2, (signal) => sendSteadily(url, load, signal));
}

function timeDuringFigures(url) {
  return timeDuring(url, [LISTS], 3, (signal) => timeQueries(url, [ANY_FIGURES], { seed: 4, signal }));
}

function report(mix, states) {
  const all = mix.flatMap((kind) =>
    states.map(([state, timings]) => ({
      name: `${kind.name}, ${state}`,
      targetMs: kind.targetMs,
      times: timings.filter((timing) => timing.kind === kind).map(({ ms }) => ms),
    })),
  );
  const series = all.filter(({ times }) => times.length > 0);
  printTable(
    ['Request', 'Count', 'P50, ms', 'P95, ms', 'Slowest, ms'],
    series.map(({ name, times }) => [name, times.length, ...[50, 95, 100].map((rank) => percentile(times, rank))]),
  );
  const [[, idle]] = states;
  const slowest = idle.toSorted((a, b) => b.ms / b.kind.targetMs - a.ms / a.kind.targetMs).slice(0, 15);
  printTable(
    ['Slowest against its target, idle', 'ms'],
    slowest.map(({ path, ms }) => [decodeURIComponent(path.replaceAll('+', ' ')), ms]),
  );
  return series.map(({ name, targetMs, times }) => atMost(`${name}: P95`, targetMs, percentile(times, 95), ' ms'));
}

async function measure(folder, { storedSessions, copies }) {
  await ensureStore(folder, storedSessions, copies);
  const megabytes = folderBytes(folder) / 1e6;
  return withTurnreel(folder, NOTHING_AGES, async ({ url, pid, settle }) => {
    await settle();
    const { sessions, tiers } = await getJson(`${url}/api/status`);
    const counts = Object.entries(tiers).map(([tier, count]) => `${shown(count)} ${tier}`);
    console.log(`${shown(sessions)} sessions in ${shown(megabytes)} MB: ${counts.join(', ')}`);
    const mix = await queryMix(url);
    await timeQueries(url, mix, { seed: 0, rounds: WARM_UP_ROUNDS });
    const idle = await timeQueries(url, mix, { seed: 1 });
    const besideFigures = await timeDuringFigures(url);
    const busy = await timeDuringIngest(url, mix, sessions);
    await settle();
    console.log(`Peak memory: ${shown(peakMemoryMb(pid))} MB`);
    return report(mix, [
      ['idle', idle],
      ['during figures', besideFigures],
      ['during ingest', busy],
    ]);
  });
}

/** Queries against a month of sessions. */
export function store({ data, ...size }) {
  return data ? measure(data, size) : inTempFolder((folder) => measure(folder, size));
}
