import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from '../support/agent-load.js';
import { call, getJson, sendLoad } from '../support/http.js';
import { percentile } from '../support/measure.js';
import { ensureStore } from '../support/month-of-sessions.js';
import { queryMix } from '../support/query-mix.js';
import { Random } from '../support/random.js';
import { inTempFolder, withTurnreel } from '../support/servers.js';
import { atMost, printTable, shown } from '../support/table.js';
import { folderBytes, peakMemoryMb } from '../support/usage.js';

const ROUNDS = 100;
const WARM_UP_ROUNDS = 5;
const INGEST_SPANS_PER_SECOND = 1000;
/** About a minute's worth. Timing stops early if they run out. */
const INGESTED_SESSIONS = 3000;
/** A store that is used again days later still has its sessions in the same tiers. */
const NOTHING_AGES = ['--hold', '3650d', '--hot', '3650d', '--hot-failed', '3650d'];

/** One request at a time, with the kinds in turn. */
async function timeQueries(url, mix, { seed, rounds = ROUNDS, signal }) {
  const random = new Random(4, seed);
  const timings = [];
  for (let round = 0; round < rounds && !signal?.aborted; round++) {
    for (const kind of mix.flatMap((each) => Array(each.perRound).fill(each))) {
      const path = kind.path(random);
      const began = performance.now();
      await call(url + path);
      timings.push({ kind, path, ms: performance.now() - began });
    }
  }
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

async function timeDuringIngest(url, mix, first) {
  const load = generate({ sessions: INGESTED_SESSIONS, first, t0: Date.now() - INGESTED_SESSIONS * 1000 });
  const ending = new AbortController();
  const jobs = [timeQueries(url, mix, { seed: 2, signal: ending.signal }), sendSteadily(url, load, ending.signal)];
  const [timings] = await Promise.all(jobs.map((job) => job.finally(() => ending.abort())));
  return timings;
}

function report(mix, states) {
  const series = mix.flatMap((kind) =>
    states.map(([state, timings]) => ({
      name: `${kind.name}, ${state}`,
      targetMs: kind.targetMs,
      times: timings.filter((timing) => timing.kind === kind).map(({ ms }) => ms),
    })),
  );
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
    const busy = await timeDuringIngest(url, mix, sessions);
    await settle();
    console.log(`Peak memory: ${shown(peakMemoryMb(pid))} MB`);
    return report(mix, [
      ['idle', idle],
      ['during ingest', busy],
    ]);
  });
}

/** Queries against a month of sessions. */
export function store({ data, ...size }) {
  return data ? measure(data, size) : inTempFolder((folder) => measure(folder, size));
}
