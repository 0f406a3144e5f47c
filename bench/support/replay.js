// Sends a shape of traffic, and watches how another sender fares meanwhile.
import { globalAgent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { call } from './http.js';
import { greeting } from './traffic.js';

/** Exporters keep their connections open. */
const post = (url, { path, headers, body }) => call(url + path, { method: 'POST', headers, body, agent: globalAgent });

/** Each sender goes round the servers, as behind a load balancer. Resolves to the number of events sent. */
export async function replay(urls, senders) {
  const began = performance.now();
  let events = 0;
  const run = async (requests, place) => {
    let turn = place;
    for (const request of requests) {
      await sleep(Math.max(0, began + request.atMs - performance.now()));
      await post(urls[turn++ % urls.length], request);
      events += request.events;
    }
  };
  await Promise.all(senders.map(run));
  return events;
}

async function isShown(url, id) {
  const reply = await fetch(`${url}/api/sessions/${id}`);
  await reply.arrayBuffer();
  return reply.ok;
}

/** Starts a new session twice a second while `work` runs. Gives the longest waits for a reply and to see the session. */
export async function besideBystander(url, work) {
  const worst = { replyMs: 0, shownMs: 0 };
  let working = true;
  const watch = async () => {
    for (let number = 0; working; number++) {
      const began = performance.now();
      await post(url, greeting(`bystander-${number}`));
      worst.replyMs = Math.max(worst.replyMs, performance.now() - began);
      while (!(await isShown(url, `bystander-${number}`))) await sleep(100);
      worst.shownMs = Math.max(worst.shownMs, performance.now() - began);
      if (working) await sleep(500);
    }
  };
  const [figures] = await Promise.all([
    work().finally(() => {
      working = false;
    }),
    watch(),
  ]);
  return { ...figures, ...worst };
}
