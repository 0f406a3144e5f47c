// Small, varied sessions as turn records, and a store that holds a month of them.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, until } from './http.js';
import { multiplyStore } from './multiply.js';
import { Random, times } from './random.js';
import { ARCHIVING_NOW, backlogAt, SAMPLING_NOW, withTurnreel } from './servers.js';
import { shown } from './table.js';

/* Each list has its commonest value first. */
export const AGENTS = ['support', 'sales', 'coding', 'research', 'billing', 'triage', 'travel', 'legal'];
export const MODELS = ['gpt-4o-mini', 'gpt-4.1', 'claude-sonnet-4-5', 'gemini-2.5-flash', 'claude-haiku-4-5', 'o3'];
export const TOOLS = ['search', 'read', 'list', 'update', 'send'].flatMap((verb) =>
  ['orders', 'files', 'tickets', 'accounts', 'events', 'invoices'].map((noun) => `${verb}_${noun}`),
);
export const PLANS = ['free', 'team', 'enterprise'];
export const USER_COUNT = 50_000;

const DAY = 86_400_000;
const DAYS = 30;
const SESSIONS_PER_REQUEST = 250;
const MAX_BACKLOG = 4000;
/** Written once the store is whole. */
const MARKER = 'bench.json';

/** Waits count from arrival, so each age is sent to a server whose flags put it in its tier at once. */
const AGES = [
  { untilDay: 23, flags: ARCHIVING_NOW },
  { untilDay: 29, flags: SAMPLING_NOW },
  { untilDay: 30, flags: [] },
];

function toolUse(random) {
  const result = random.chance(0.01) ? { error: 'The service is unavailable' } : { text: random.text(100) };
  return {
    tool_call: { name: random.favour(TOOLS), args: { query: random.text(20) } },
    tool_result: { ...result, duration_ms: random.around(150, 1) },
  };
}

const trialOf = (n) => ({ experiment: `experiment-${Math.floor(n / 25)}`, task_id: `task-${n % 25}` });

/** A week apart, the first agent loses a line of its prompt, and the next two get a new version. */
function setupOf({ agent, user_id: user }, startedAt) {
  const place = AGENTS.indexOf(agent);
  const isNew = place < 3 && Date.now() - startedAt < (place * 7 + 3) * DAY;
  const rules = times(isNew && place === 0 ? 7 : 8, (n) => `Rule ${'ABCDEFGH'[n]} of ${agent}.`);
  return { version: isNew && place > 0 ? '2' : '1', system: [`You talk to ${user}.`, ...rules].join('\n') };
}

function recordsOf(number, startedAt) {
  const random = new Random(3, number);
  const model = random.favour(MODELS);
  const turns = random.chance(0.002) ? random.between(10, 40) : 1 + random.rank(4);
  // A few conversations go on for days.
  const pauseMs = number % 200 === 1 ? DAY / 2 : 2000;
  const records = times(turns, (i) => ({
    session_id: `session-${number}`,
    turn: i + 1,
    timestamp: Math.min(startedAt + i * pauseMs, Date.now()),
    model_call: {
      model,
      tokens_in: random.around(1500 * (i + 1), 0.7),
      tokens_out: random.around(150, 0.6),
      duration_ms: random.around(900, 0.6),
    },
    ...(i < turns - 1 ? toolUse(random) : { response: random.text(random.around(120, 0.5)) }),
  }));
  Object.assign(records[0], {
    agent: random.favour(AGENTS),
    user_id: `user-${random.rank(USER_COUNT)}`,
    input: random.text(random.around(80, 0.5)),
    metadata: { plan: random.favour(PLANS) },
    tags: random.chance(0.05) ? ['beta'] : undefined,
  });
  Object.assign(records[0], setupOf(records[0], startedAt));
  if (number % 200 === 0) Object.assign(records[0], trialOf(number / 200));
  Object.assign(records.at(-1), {
    outcome: random.chance(0.97) ? 'success' : random.favour(['failure', 'abandoned', 'paused']),
    feedback: random.chance(0.05) ? { name: 'helpful', value: random.chance(0.85) ? 1 : 0 } : undefined,
  });
  return records;
}

async function sendSessions({ url, settle }, from, to, startOf) {
  for (let first = from; first < to; first += SESSIONS_PER_REQUEST) {
    const sessions = times(Math.min(SESSIONS_PER_REQUEST, to - first), (i) => recordsOf(first + i, startOf(first + i)));
    const reply = await call(`${url}/v1/turns`, { method: 'POST', body: JSON.stringify(sessions.flat()) });
    const [rejected] = JSON.parse(reply).rejected;
    if (rejected) throw new Error(`A generated record was rejected: ${rejected.message}`);
    if ((first - from) % MAX_BACKLOG === 0) await until(async () => (await backlogAt(url)) < MAX_BACKLOG);
  }
  await settle();
  await call(`${url}/api/maintenance`, { method: 'POST' });
}

/** Builds the store in `folder`, unless an earlier run has. */
export async function ensureStore(folder, wanted, copies) {
  const marker = join(folder, MARKER);
  if (existsSync(marker)) return console.log(`Using the store built at ${JSON.parse(readFileSync(marker)).builtAt}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).length > 0)
    throw new Error(`${folder} is not a store that this benchmark finished building. Give --data an empty folder.`);
  const now = Date.now();
  const sessions = Math.ceil(wanted / copies);
  const startOf = (number) => Math.round(now - DAYS * DAY * (1 - number / sessions));
  let sent = 0;
  for (const { untilDay, flags } of AGES) {
    const to = Math.round((sessions * untilDay) / DAYS);
    await withTurnreel(folder, flags, (server) => sendSessions(server, sent, to, startOf));
    sent = to;
    console.log(`Stored ${shown(sent)} sessions in ${shown((Date.now() - now) / 1000)} s`);
  }
  if (copies > 1) multiplyStore(folder, copies, USER_COUNT);
  writeFileSync(marker, JSON.stringify({ builtAt: new Date(now) }));
}
