import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** One request on a connection of its own, or of `agent`'s. It waits and tries again when told to, as an exporter does. */
export async function call(url, { method = 'GET', headers, body, agent = false } = {}) {
  for (;;) {
    const response = await new Promise((resolve, reject) =>
      request(url, { method, headers, agent }, resolve).on('error', reject).end(body),
    );
    const text = String(await buffer(response));
    if (response.statusCode < 300) return text;
    const wait = response.statusCode === 503 && response.headers['retry-after'];
    if (!wait) throw new Error(`${method} ${url} was answered ${response.statusCode}: ${text.slice(0, 300)}`);
    await sleep(wait * 1000);
  }
}

export const getJson = async (url) => JSON.parse(await call(url));

export async function sendLoad(url, { bodies, headers, path = '/v1/traces' }, connections = 2) {
  const waiting = bodies.values();
  const sendRest = async () => {
    for (const { body } of waiting) await call(url + path, { method: 'POST', headers, body });
  };
  await Promise.all(Array.from({ length: connections }, sendRest));
}

export async function until(holds, everyMs = 50) {
  while (!(await holds())) await sleep(everyMs);
}
