// The requests that are timed against a month of sessions.
import { getJson } from './http.js';
import { AGENTS, MODELS, PLANS, TOOLS, USER_COUNT } from './month-of-sessions.js';
import { WORDS } from './random.js';

const SORTS = ['-started', '-cost', '-latency', '-tokens', '-turns', 'started', 'cost'];

/** Values are picked evenly, so rare ones are asked for as often as common ones. */
const FILTERS = [
  () => '',
  (random) => `agent:${random.pick(AGENTS)}`,
  (random) => `model:${random.pick(MODELS)}`,
  (random) => `tool:${random.pick(TOOLS)}`,
  (random) => `lastTool:${random.pick(TOOLS)}`,
  (random) => `failedTool:${random.pick(TOOLS)}`,
  (random) => `user:user-${random.rank(USER_COUNT)}`,
  (random) => `outcome:${random.pick(['success', 'failure', 'abandoned', 'paused'])}`,
  (random) => `tier:${random.pick(['held', 'hot', 'cold', 'dropped'])}`,
  (random) => `meta.plan:${random.pick(PLANS)}`,
  (random) => random.pick(['feedback:negative', 'score.helpful:<0.5', 'tag:beta', 'finding:loop', 'kept:slow']),
  (random) => random.pick(['cost:>0.05', 'latency:>10s', 'latency:>p95', 'tokens:>20000', 'turns:>20']),
  (random) => `outcome:failure agent:${random.pick(AGENTS)} started:>-${random.pick([1, 7, 30])}d`,
  (random) => `model:${random.pick(MODELS)} tool:${random.pick(TOOLS)} cost:>0.01`,
  (random) => `agent:${random.pick(AGENTS)} -outcome:success`,
];

const SEARCHES = [
  (random) => random.pick(WORDS.slice(0, 100)),
  (random) => random.pick(WORDS),
  (random) => `${random.favour(WORDS)} ${random.favour(WORDS)}`,
  (random) => `"${random.favour(WORDS)} ${random.favour(WORDS)}"`,
  (random) => `${random.favour(WORDS)} agent:${random.pick(AGENTS)}`,
];

const listPath = (q, sort = '-started', limit = 50) => `/api/sessions?${new URLSearchParams({ q, sort, limit })}`;

/** Each kind of request: its name, its target in milliseconds, how many a round has, and a maker of paths. */
export async function queryMix(url) {
  const opening = async (tier) => {
    const { sessions } = await getJson(url + listPath(`tier:${tier}`, '-tokens', 500));
    if (sessions.length === 0) throw new Error(`The store has no ${tier} session. Build a larger one.`);
    const path = (random) => `/api/sessions/${random.pick(sessions).id}`;
    return { name: `Open a ${tier} session`, targetMs: 50, perRound: 1, path };
  };
  return [
    {
      name: 'Filtered and sorted list',
      targetMs: 50,
      perRound: 3,
      path: (random) => listPath(random.pick(FILTERS)(random), random.pick(SORTS)),
    },
    await opening('hot'),
    await opening('cold'),
    {
      name: '30-day overview',
      targetMs: 200,
      perRound: 1,
      path: (random) => `/api/overview?range=30d${random.chance(0.5) ? '' : `&agent=${random.pick(AGENTS)}`}`,
    },
    { name: 'Text search', targetMs: 200, perRound: 1, path: (random) => listPath(random.pick(SEARCHES)(random)) },
  ];
}
