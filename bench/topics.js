// Time and quality of topics: node bench/topics.js [--embeddings] [FILE]
// FILE holds [[prompt, intent], ...] as JSON; without it, 10,000 prompts of 40 intents are generated.
// --embeddings serves made-up vectors of 1,536 numbers from loopback, so it measures time, not a model's quality.
// The server's CPU time is read from /proc, so this needs Linux. Build first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const bin = fileURLToPath(new URL('../bin/turnreel.js', import.meta.url));
const { values, positionals } = parseArgs({ allowPositionals: true, options: { embeddings: { type: 'boolean' } } });

let seed = 7;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const times = (length, make) => Array.from({ length }, make);
/** Favours the first items, as word and intent frequencies do. */
const pick = (items) => items[Math.floor(random() ** 2 * items.length)];

function generatePrompts() {
  const word = () => times(4, () => pick('bdfgklmprtvz') + pick('aiou')).join('');
  const details = times(3000, word);
  const intents = times(40, () => times(8, word));
  const openings = ['Please', 'Hi, can you', 'I would like to', 'How do I', 'Help me'];
  return times(10_000, (_, n) => {
    const intent = pick(intents);
    const words = [...times(4, () => pick(intent)), 'for my', ...times(4, () => pick(details))];
    return [`${pick(openings)} ${words.join(' ')} ORD-${n}`, intent[0]];
  });
}

async function serveEmbeddings(intentOf) {
  const noise = () => times(1536, () => Math.round(random() * 200) - 100);
  const centres = new Map([...new Set(intentOf.values())].map((intent) => [intent, noise()]));
  const embed = (text) => noise().map((value, i) => value + (centres.get(intentOf.get(text))?.[i] ?? 0));
  const provider = createServer(async (request, response) => {
    const data = (await json(request)).input.map((text, index) => ({ index, embedding: embed(text) }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  await once(provider.listen(0, '127.0.0.1').unref(), 'listening');
  return { OPENAI_BASE_URL: `http://127.0.0.1:${provider.address().port}/v1`, OPENAI_API_KEY: 'fake' };
}

/** Sessions in no topic count as one more group. */
function adjustedRandIndex(prompts, topics) {
  const topicOf = new Map(topics.flatMap(({ sessionIds }, n) => sessionIds.map((id) => [Number(id), n])));
  const pairsAlike = (keyOf) => {
    const counts = new Map();
    let pairs = 0;
    for (const key of prompts.map(([, intent], i) => keyOf(intent, topicOf.get(i)))) {
      pairs += counts.get(key) ?? 0;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return pairs;
  };
  const labelled = pairsAlike((intent) => intent);
  const found = pairsAlike((_, topic) => topic);
  const chance = (labelled * found) / pairsAlike(() => 0);
  return (pairsAlike((intent, topic) => `${intent} ${topic}`) - chance) / ((labelled + found) / 2 - chance);
}

const prompts = positionals[0] ? JSON.parse(readFileSync(positionals[0], 'utf8')) : generatePrompts();
const env = { ...process.env, ...(values.embeddings && (await serveEmbeddings(new Map(prompts)))) };
const data = mkdtempSync(join(tmpdir(), 'turnreel-bench-'));
const flags = ['--port', '0', '--grpc-port', 'off', '--data', data];
const server = spawn(process.execPath, [bin, 'serve', ...flags], { env, stdio: ['ignore', 'pipe', 'inherit'] });
const ended = once(server, 'close');

function cpuSeconds() {
  const [user, system] = readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  return (Number(user) + Number(system)) / 100;
}

try {
  const [url] = /http:\/\/localhost:\d+/.exec(await once(server.stdout, 'data'));
  const call = async (method, path, body) => {
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  };
  const records = prompts.map(([input], i) => ({ session_id: String(i), turn: 1, input, response: 'Done.' }));
  while (records.length > 0) await call('POST', '/v1/turns', records.splice(0, 500));
  while ((await call('GET', '/api/status')).backlog > 0) await sleep(200);
  if (values.embeddings) await call('PATCH', '/api/settings', { embeddingModel: 'openai:made-up' });

  for (const request of ['first', 'second']) {
    const cpuBefore = cpuSeconds();
    const began = performance.now();
    const finding = call('GET', '/api/topics');
    let slowestAckMs = 0;
    // Ingest goes on meanwhile, into a session that exists, so that the topics stay as they are.
    while (!(await Promise.race([finding, sleep(100)]))) {
      const sent = performance.now();
      await call('POST', '/v1/turns', { session_id: '0', outcome: 'success' });
      slowestAckMs = Math.max(slowestAckMs, Math.round(performance.now() - sent));
    }
    const { topics, sessions, ungrouped, warning } = await finding;
    if (warning) throw new Error(warning);
    console.log({
      request,
      sessions,
      topics: topics.length,
      ungrouped,
      seconds: ((performance.now() - began) / 1000).toFixed(1),
      cpuSeconds: (cpuSeconds() - cpuBefore).toFixed(1),
      slowestAckMs,
      adjustedRandIndex: adjustedRandIndex(prompts, topics).toFixed(3),
    });
  }
} finally {
  server.kill();
  await ended;
  rmSync(data, { recursive: true });
}
