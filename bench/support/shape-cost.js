import { generate } from './agent-load.js';
import { call, sendLoad } from './http.js';
import { WARM_UP } from './measure.js';
import { besideBystander, replay } from './replay.js';
import { sumOf } from './table.js';
import { lateTurns, SHAPES } from './traffic.js';
import { peakMemoryMb, processOf, writtenMb } from './usage.js';

/** Counts at `percent` of their full size. */
export const scaleTo = (percent) => (count) => Math.ceil((count * percent) / 100);

const cpuOf = (servers) => sumOf(servers, ({ pid }) => processOf(pid).cpuSeconds);
const settled = (servers) => Promise.all(servers.map((server) => server.settle()));

export async function warmUp(servers) {
  for (const { url } of servers) await sendLoad(url, generate(WARM_UP));
  await settled(servers);
}

/** From the first request until all that was sent can be queried. */
export async function costOfSending(servers, senders) {
  const before = cpuOf(servers);
  const urls = servers.map(({ url }) => url);
  const events = await replay(urls, senders);
  const sentAt = performance.now();
  await settled(servers);
  return { events, cpu: cpuOf(servers) - before, catchUpMs: performance.now() - sentAt };
}

async function costOfLong(servers, scaled) {
  const first = await costOfSending(servers, SHAPES.long(scaled));
  const late = await costOfSending(servers, lateTurns(scaled));
  return {
    events: first.events + late.events,
    cpu: first.cpu + late.cpu,
    catchUpMs: late.catchUpMs,
    lateTurnMs: (1000 * late.cpu) / late.events,
  };
}

/** What a shape costs Turnreel's servers together, the bystander included. */
export async function costOfShape(servers, name, scaled) {
  const senders = name === 'long' ? undefined : SHAPES[name](scaled);
  const cost = await besideBystander(servers[0].url, () =>
    senders ? costOfSending(servers, senders) : costOfLong(servers, scaled),
  );
  return {
    ...cost,
    memoryMb: Math.max(...servers.map(({ pid }) => peakMemoryMb(pid))),
    writtenMb: sumOf(servers, ({ pid }) => writtenMb(pid)),
  };
}

/** Sessions that were stored a part at a time are packed once they are quiet. This has it done now. */
export async function costOfPacking(servers) {
  const [{ url, pid }] = servers;
  const cpuBefore = cpuOf(servers);
  const writtenBefore = writtenMb(pid);
  await call(`${url}/api/maintenance`, { method: 'POST' });
  return {
    packingCpu: cpuOf(servers) - cpuBefore,
    packingWrittenMb: writtenMb(pid) - writtenBefore,
    packingMemoryMb: peakMemoryMb(pid),
  };
}
