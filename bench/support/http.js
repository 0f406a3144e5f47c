import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** One request on a connection of its own. It waits and tries again when told to, as an exporter does. */
export async function call(url, { method = 'GET', headers, body } = {}) {
  for (;;) {
    const response = await new Promise((resolve, reject) =>
      request(url, { method, headers, agent: false }, resolve).on('error', reject).end(body),
    );
    const text = String(await buffer(response));
    if (response.statusCode < 300) return text;
    const wait = response.statusCode === 503 && response.headers['retry-after'];
    if (!wait) throw new Error(`${method} ${url} was answered ${response.statusCode}: ${text.slice(0, 300)}`);
    await sleep(wait * 1000);
  }
}

export const getJson = async (url) => JSON.parse(await call(url));

export async function sendLoad(url, { bodies, headers }, connections = 2) {
  const waiting = bodies.values();
  const sendRest = async () => {
    for (const { body } of waiting) await call(`${url}/v1/traces`, { method: 'POST', headers, body });
  };
  await Promise.all(Array.from({ length: connections }, sendRest));
}

export async function until(holds) {
  while (!(await holds())) await sleep(50);
}
