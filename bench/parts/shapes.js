import { inTurns } from '../support/measure.js';
import { inTempFolder, withPeer, withTurnreel } from '../support/servers.js';
import { costOfPacking, costOfSending, costOfShape, scaleTo, warmUp } from '../support/shape-cost.js';
import { atLeast, atMost, printTable } from '../support/table.js';
import { SHAPES } from '../support/traffic.js';

/** The most CPU time that a shape may take, as a share of what commit 41f1398 takes, which built sessions anew for each request. */
const SHARE_OF_BASELINE = { whole: 1, live: 0.25, nested: 0.33, ownIds: 1, coding: 0.5, image: 0.5 };

const COLUMNS = {
  events: 'Events',
  cpu: 'CPU, s',
  memoryMb: 'Peak MB',
  writtenMb: 'Written MB',
  replyMs: 'Reply, ms',
  shownMs: 'Shown, ms',
  catchUpMs: 'Catching up, ms',
  packingCpu: 'Packing: CPU, s',
  packingWrittenMb: 'Written MB',
  packingMemoryMb: 'Peak MB',
};

function onTurnreel(name, percent, checkout) {
  const work = async (server) => {
    await warmUp([server]);
    return { ...(await costOfShape([server], name, scaleTo(percent))), ...(await costOfPacking([server])) };
  };
  return () => inTempFolder((folder) => withTurnreel(folder, [], work, checkout));
}

function onPeer(name, percent, peer) {
  const work = async (server) => {
    await warmUp([server]);
    return costOfSending([server], SHAPES[name](scaleTo(percent)));
  };
  return () => inTempFolder((folder) => withPeer(peer, folder, work));
}

/** The runs that a shape's CPU time is compared with, by their names in the table. */
function comparisonsOf(name, { size, baseline, peer }) {
  return Object.entries({
    baseline: baseline && onTurnreel(name, size, baseline),
    'autotel-devtools': name === 'live' && peer && onPeer(name, size, peer),
    'own ids': name === 'oneId' && onTurnreel('ownIds', size),
    'a fifth as long': name === 'deltas' && onTurnreel(name, size / 5),
  }).filter(([, measure]) => measure);
}

function cpuTargets(name, own, others) {
  const against = (other) => others[other] && own.cpu / others[other].cpu;
  const share = SHARE_OF_BASELINE[name];
  return [
    share && others.baseline && atMost('CPU, against the baseline', share, against('baseline'), 'x'),
    others['autotel-devtools'] &&
      atLeast('spans per CPU-second, against autotel-devtools', 2, 1 / against('autotel-devtools'), 'x'),
    others['own ids'] && atMost('CPU, against ownIds', 2, against('own ids'), 'x'),
    others['a fifth as long'] && atMost('CPU per span, against a fifth', 1.5, against('a fifth as long') / 5, 'x'),
    name === 'long' && atMost('CPU for each late turn', 50, own.lateTurnMs, ' ms'),
  ].filter(Boolean);
}

const commonTargets = ({ memoryMb, writtenMb, replyMs, shownMs, catchUpMs }) => [
  atMost('peak memory', 350, memoryMb, ' MB'),
  atMost('written', 400, writtenMb, ' MB'),
  atMost("the bystander's reply", 250, replyMs, ' ms'),
  atMost("the bystander's turn shown", 2000, shownMs, ' ms'),
  atMost('catching up', 3000, catchUpMs, ' ms'),
];

/** Live, long and large sessions, each shape on a fresh server. */
export async function shapes(options) {
  const rows = [];
  const targets = [];
  const row = (label, figures) => [label, ...Object.keys(COLUMNS).map((figure) => figures[figure] ?? '')];
  for (const name of options.shape) {
    const comparisons = comparisonsOf(name, options);
    const measurements = [onTurnreel(name, options.size), ...comparisons.map(([, measure]) => measure)];
    const [own, ...results] = await inTurns(options.runs, measurements);
    const others = Object.fromEntries(comparisons.map(([label], i) => [label, results[i]]));
    rows.push(row(name, own), ...Object.entries(others).map(([label, figures]) => row(`${name}, ${label}`, figures)));
    for (const [measure, ...rest] of [...cpuTargets(name, own, others), ...commonTargets(own)])
      targets.push([`${name}: ${measure}`, ...rest]);
  }
  printTable(['Shape', ...Object.values(COLUMNS)], rows);
  return targets;
}
